states:
  exchanged:
    svc-old/metadata: {labels: {steadyset.io/owner: u}}
    spec/services: [{metadata: {name: client}, spec: {ports: [{port: 80}]}}]
    svc-db/spec/selector/app: wrong

SERVICES:
  has nothing to do:
    steps: idle
  deletes last:
    from: [exchanged]
    steps: store intent, create svc-client, change svc-db selector, delete svc-old, acted Updating
  deletes none while one is refused, and holds up no other:
    from: [exchanged]
    refuse: {change svc-db: policy}
    steps: store intent, create svc-client, change svc-db selector!, problem RequestRefused, blocked NOTHING
  reports a refused delete:
    from: [exchanged]
    refuse: {delete svc: policy}
    steps: store intent, create svc-client, change svc-db selector, delete svc-old!, problem RequestRefused, blocked NOTHING
  reads again after a conflict:
    from: [exchanged]
    refuse: {change svc-db: conflict}
    steps: store intent, create svc-client, change svc-db selector!, abort
  holds a new serviceName back while its Service is refused:
    given: {spec/serviceName: peers}
    refuse: {create svc: policy}
    steps: store intent, create svc-peers!, problem RequestRefused, blocked SELECTOR_CHANGE
