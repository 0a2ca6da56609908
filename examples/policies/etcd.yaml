# Restarts the leader of an etcd cluster last, after a transfer. A scale-down first removes the member from the cluster.
# The commands need sh and etcdctl in the image, and a headless Service with the StatefulSet's name.
apiVersion: steadyset.io/v1alpha1
kind: StatefulSetPolicy
metadata:
  name: etcd
spec:
  selector:
    matchLabels: {app: etcd}
  restarts:
    leader:
      command:
        - sh
        - -ec
        - |
          status=$(etcdctl --endpoints="$POD_IP:2379" endpoint status -w fields) || exit 126
          self=$(echo "$status" | sed -n 's/^"MemberID" : //p')
          echo "$status" | grep -qx "\"Leader\" : $self"
    check: {port: 2379, path: /health, jsonPointer: /health, equals: "true"}
    handOver:
      command:
        - sh
        - -ec
        - |
          export ETCDCTL_ENDPOINTS="$POD_IP:2379"
          next=$(etcdctl member list | grep -v ", $POD_NAME," | sort -t, -k3,3 | head -n 1 | cut -d, -f1)
          etcdctl move-leader "$next"
  drain:
    # Both ask the first member, since a member exits once it is removed. A scale-down to zero removes none.
    # A removed member can come back only by etcdctl member add, and with an empty volume.
    start:
      command:
        - sh
        - -ec
        - |
          [ $(TARGET_REPLICAS) != 0 ] || exit 0
          export ETCDCTL_ENDPOINTS="${POD_NAME%-*}-0.${POD_NAME%-*}:2379"
          members=$(etcdctl member list)
          id=$(echo "$members" | grep ", $POD_NAME," | cut -d, -f1)
          [ -z "$id" ] || etcdctl member remove "$id"
    check:
      command:
        - sh
        - -ec
        - |
          [ $(TARGET_REPLICAS) != 0 ] || exit 0
          members=$(etcdctl --endpoints="${POD_NAME%-*}-0.${POD_NAME%-*}:2379" member list)
          ! echo "$members" | grep -q ", $POD_NAME,"
