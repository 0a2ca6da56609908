package io.steadyset.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.kube.Api;
import io.steadyset.model.Kind;
import io.steadyset.model.Node;
import io.steadyset.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Nodes that only one workload uses, so that a test may cordon them. Each is in a zone of its own, named as it is. */
public final class NodePool {
    public final List<SimulatedKubelet> kubelets = new ArrayList<>();
    private final Workload db;

    public NodePool(Workload db, int nodes) {
        this.db = db;
        for (int index = 0; index < nodes; index++) {
            String name = db.namespace() + "-n" + index;
            kubelets.add(new SimulatedKubelet(db.cluster(), name));
            patch(name, "metadata: {labels: {pool: %s, %s: %s}}".formatted(db.namespace(), Node.ZONE, name));
        }
    }

    public String node(int index) {
        return kubelets.get(index).node;
    }

    /** For a set's spec: its pods run here, on volumes that belong to one node. */
    public Consumer<ObjectNode> hosts() {
        return Manifests.with("/template/spec/nodeSelector", "{pool: " + db.namespace() + "}")
                .andThen(Manifests.with("/template/spec/tolerations", "[{key: own, operator: Exists}]"))
                .andThen(Manifests.storageClass("local-late"));
    }

    public String otherThan(String node) {
        return node(node.equals(node(0)) ? 1 : 0);
    }

    public SimulatedKubelet kubeletOf(Pod pod) {
        return kubelets.stream()
                .filter(kubelet -> kubelet.node.equals(pod.node()))
                .findFirst()
                .orElseThrow();
    }

    public void cordon(String node, boolean cordoned) {
        patch(node, "spec: {unschedulable: " + cordoned + "}");
    }

    public void patch(String node, String fields) {
        db.cluster().api.send("PATCH", Kind.NODE.path("", node), Api.MERGE_PATCH, Manifests.yaml(fields));
    }
}
