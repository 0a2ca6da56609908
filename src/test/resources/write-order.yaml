# The writes of each operation in faults/Operation.java, in order, without dry runs, statuses and Events.
operations:
  create:
    - PATCH steadysets/db finalizers
    - POST controllerrevisions
    - POST services
    - POST statefulsets
  take-over:
    - PATCH steadysets/db finalizers
    - POST controllerrevisions
    - PUT statefulsets/db
    - PATCH steadysets/db annotations
    - PATCH persistentvolumeclaims/data-db-0 annotations
    - POST services
  take-over-to-delete:
    - PATCH steadysets/db finalizers
    - POST controllerrevisions
    - PUT statefulsets/db
    - PATCH steadysets/db annotations
    - POST services
  restore:
    - POST statefulsets
    - PUT statefulsets/db
    - PATCH pods/db-0 labels
    - PUT statefulsets/db
  scale-up:
    - PUT statefulsets/db
  grow-and-rename:
    - POST services
    - PATCH persistentvolumeclaims/data-db-0
    - PATCH persistentvolumeclaims/data-db-1
    - PATCH statefulsets/db finalizers
    - DELETE statefulsets/db
    - PATCH statefulsets/db finalizers
    - POST statefulsets
    - PUT statefulsets/db
    - PATCH statefulsets/db annotations managedFields
    - POST endpointslices
  shrink-and-label-claims:
    - PATCH persistentvolumeclaims/data-db-0 labels
    - PATCH statefulsets/db finalizers
    - DELETE statefulsets/db
    - PATCH statefulsets/db finalizers
    - POST statefulsets
    - PUT statefulsets/db
    - PATCH statefulsets/db annotations managedFields
  resize:
    - PUT statefulsets/db
    - PATCH pods/db-0/resize
    - PATCH pods/db-0 labels
    - PATCH pods/db-1/resize
    - PATCH pods/db-1 labels
    - PUT statefulsets/db
  held-recreate:
    - PUT statefulsets/db
    - PATCH statefulsets/db finalizers
    - DELETE statefulsets/db
    - PATCH statefulsets/db finalizers
    - POST statefulsets
    - PUT statefulsets/db
    - PATCH statefulsets/db annotations managedFields
    - POST endpointslices
  manual-restart:
    - PUT statefulsets/db
  remount:
    - POST pods/db-0/eviction
  selector:
    - PATCH pods/db-0 labels
    - PUT services/db
    - PATCH statefulsets/db finalizers
    - DELETE statefulsets/db
    - PATCH statefulsets/db finalizers
    - PATCH pods/db-0 labels
    - PATCH controllerrevisions labels
    - PATCH persistentvolumeclaims/data-db-0 labels
    - POST statefulsets
    - PATCH pods/db-0 labels
    - PUT statefulsets/db
    - PATCH statefulsets/db annotations managedFields
    - PUT services/db
    - PATCH pods/db-0 labels
  add-volume:
    - PATCH statefulsets/db finalizers
    - DELETE statefulsets/db
    - PATCH statefulsets/db finalizers
    - POST statefulsets
    - PATCH statefulsets/db annotations managedFields
    - POST pods/db-0/eviction
    - POST pods/db-1/eviction
    - PUT statefulsets/db
  remove-volume:
    - PATCH statefulsets/db finalizers
    - DELETE statefulsets/db
    - PATCH statefulsets/db finalizers
    - POST statefulsets
    - PUT statefulsets/db
    - PATCH statefulsets/db annotations managedFields
  primary-last:
    - PUT statefulsets/db
    - POST jobs
    - POST pods/db-0/eviction
    - POST pods/db-1/eviction
    - PUT statefulsets/db
    - DELETE jobs
  drain:
    - PATCH persistentvolumeclaims/data-db-1 annotations
    - PUT statefulsets/db
    - DELETE persistentvolumeclaims/data-db-1
  roll-back:
    - PUT statefulsets/db
    - POST pods/db-0/eviction
    - PUT statefulsets/db
  restart-zombie:
    - POST pods/db-0/eviction
  delete:
    - PATCH persistentvolumeclaims/data-db-0 annotations
    - PUT statefulsets/db
    - DELETE statefulsets/db
    - DELETE persistentvolumeclaims/data-db-0
    - DELETE services/db
    - DELETE controllerrevisions
    - PATCH steadysets/db finalizers
  hand-back:
    - PUT statefulsets/db
    - PUT services/db
    - DELETE controllerrevisions
    - PATCH steadysets/db finalizers
  change-storage:
    - PATCH statefulsetchanges finalizers
    - PATCH statefulsetchanges annotations
    - PATCH statefulsets/db annotations
    - PATCH persistentvolumeclaims/data-db-0
    - PATCH statefulsets/db finalizers
    - DELETE statefulsets/db
    - PATCH statefulsets/db finalizers
    - POST statefulsets
    - PUT statefulsets/db
    - PATCH statefulsets/db annotations managedFields
    - PATCH statefulsetchanges annotations
    - PATCH statefulsetchanges finalizers
  change-selector:
    - PATCH statefulsetchanges finalizers
    - PATCH statefulsetchanges annotations
    - PATCH statefulsets/db annotations
    - PATCH statefulsets/db finalizers
    - DELETE statefulsets/db
    - PATCH statefulsets/db finalizers
    - PATCH pods/db-0 labels
    - PATCH controllerrevisions labels
    - PATCH persistentvolumeclaims/data-db-0 labels
    - POST statefulsets
    - PATCH pods/db-0 labels
    - PUT statefulsets/db
    - PATCH statefulsets/db annotations managedFields
    - PATCH statefulsetchanges annotations
    - PATCH statefulsetchanges finalizers
  change-add-volume:
    - PATCH statefulsetchanges finalizers
    - PATCH statefulsetchanges annotations
    - PATCH statefulsets/db annotations
    - PATCH statefulsets/db finalizers
    - DELETE statefulsets/db
    - PATCH statefulsets/db finalizers
    - POST statefulsets
    - PATCH statefulsets/db annotations managedFields
    - POST pods/db-0/eviction
    - POST pods/db-1/eviction
    - PUT statefulsets/db
    - PATCH statefulsets/db annotations managedFields
    - PATCH statefulsetchanges annotations
    - PATCH statefulsetchanges finalizers
  change-automatic:
    - POST statefulsetchanges
    - PATCH statefulsetchanges finalizers
    - PATCH statefulsetchanges annotations
    - PATCH statefulsets/db annotations
    - PATCH statefulsets/db finalizers
    - DELETE statefulsets/db
    - PATCH statefulsets/db finalizers
    - POST statefulsets
    - PUT statefulsets/db
    - PATCH statefulsets/db annotations managedFields
    - PATCH statefulsetchanges annotations
    - PATCH statefulsetchanges finalizers
  policy-apply:
    - PATCH statefulsets/db annotations labels
    - PATCH pods/db-0 held
    - PATCH pods/db-1 held
  policy-rollout:
    - POST statefulsetchanges
    - PATCH statefulsetchanges finalizers
    - PATCH statefulsetchanges annotations
    - PUT statefulsets/db
    - POST jobs
    - POST pods/db-0/eviction
    - POST pods/db-1/eviction
    - DELETE jobs
    - PATCH statefulsetchanges annotations
    - PATCH statefulsetchanges finalizers
  policy-commands:
    - POST statefulsetchanges
    - PATCH statefulsetchanges finalizers
    - PATCH statefulsetchanges annotations
    - PUT statefulsets/db
    - POST jobs
    - DELETE jobs
    - POST pods/db-0/eviction
    - POST pods/db-1/eviction
    - PATCH statefulsetchanges annotations
    - PATCH statefulsetchanges finalizers
  policy-in-place:
    - POST statefulsetchanges
    - PATCH statefulsetchanges finalizers
    - PATCH statefulsetchanges annotations
    - PATCH pods/db-0/resize
    - PATCH pods/db-0 labels
    - PATCH pods/db-1/resize
    - PATCH pods/db-1 labels
    - PATCH statefulsetchanges annotations
    - PATCH statefulsetchanges finalizers
  policy-drain:
    - POST statefulsetchanges
    - PATCH statefulsetchanges finalizers
    - PATCH statefulsetchanges annotations
    - POST jobs
    - DELETE jobs
    - DELETE pods/db-1
    - PATCH statefulsetchanges annotations
    - PATCH statefulsetchanges finalizers
  policy-delete:
    - PATCH pods/db-0 held
    - PATCH pods/db-1 held
    - PATCH statefulsets/db annotations
    - PATCH statefulsets/db labels
  hand-over:
    - PUT statefulsets/db
    - POST jobs
    - POST pods/db-0/eviction
    - POST pods/db-1/eviction
    - PUT statefulsets/db
    - DELETE jobs
# Patterns for writes that depend on whether the operator is ahead of a controller.
sometimes:
  # Each new pod gets the label of its hold once a reconcile sees it.
  - PATCH pods/db-. held
  - PATCH (pods/.*|controllerrevisions|persistentvolumeclaims/.*) ownerReferences
  - (PUT|PATCH|DELETE) endpointslices/.*
