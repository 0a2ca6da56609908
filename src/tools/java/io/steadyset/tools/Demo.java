package io.steadyset.tools;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Status;
import io.steadyset.model.Kind;
import io.steadyset.testing.ApiProxy;
import io.steadyset.testing.ControlPlane;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.Manifests;
import io.steadyset.testing.OperatorProcess;
import io.steadyset.testing.SimulatedKubelet;
import io.steadyset.testing.Wait;
import io.steadyset.testing.Workload;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What scripts/demo shows. It fails if a pod is replaced. */
public final class Demo {
    private Demo() {}

    public static void main(String[] arguments) throws InterruptedException {
        say(
                "Starting etcd, kube-apiserver, kube-controller-manager and kube-scheduler; nodes and storage are simulated");
        try (ControlPlane plane = new ControlPlane();
                OperatorProcess operator =
                        new OperatorProcess(plane.cluster.operatorKubeconfig(), SimulatedKubelet.SETTINGS)) {
            say("Starting the operator");
            operator.awaitHealthy();
            show(new Workload(plane.cluster, "default", "web"), operator);
            fill(new Workload(plane.cluster, "default", "logs"));
            if (arguments.length > 0) {
                say("Running until Ctrl-C. In another terminal:");
                System.out.printf(
                        "  export KUBECONFIG='%s' PATH='%s':$PATH%n  kubectl get sset%n  curl http://127.0.0.1:%d/q/metrics%n",
                        plane.cluster.kubeconfig,
                        Path.of(Kubernetes.program("kubectl")).getParent(),
                        operator.port);
                Thread.currentThread().join();
            }
        } catch (RuntimeException | AssertionError e) {
            System.err.println("demo: " + e.getMessage());
            System.exit(1);
        }
        System.exit(0);
    }

    private static void show(Workload web, OperatorProcess operator) {
        say("kubectl apply -f examples/web.yaml");
        web.kubectl("apply", "-f", "examples/web.yaml");
        follow(web);

        say("kubectl rollout restart statefulset/web (this leaves an annotation that a recreate must not lose)");
        web.kubectl("rollout", "restart", "statefulset/web");
        web.awaitSetSettled();
        follow(web);
        var before = web.identities();

        say("Growing the volumes from 1Gi to 2Gi");
        follow(web.edit(Manifests.size("2Gi")));
        web.claims().forEach(claim -> System.out.printf("  %s has %s%n", claim.name(), claim.capacity()));

        say("Renaming the Service from web to web-peers");
        follow(web.edit(Manifests.serviceName("web-peers")));

        var after = web.identities();
        System.out.printf("%n%-7s %-38s %-38s %s%n", "POD", "UID BEFORE", "UID AFTER", "RESTARTS");
        before.forEach((pod, was) -> System.out.printf(
                "%-7s %-38s %-38s %d%n",
                pod, was.uid(), after.get(pod).uid(), after.get(pod).restarts()));
        String counter = "steadyset_pod_restarts_avoided_total";
        Wait.until(
                "the counter follows the status", () -> operator.scrape().sum(counter) == web.status().restartsAvoided);
        System.out.printf("%n%s %d%n", counter, operator.scrape().sum(counter));
        if (!before.equals(after)) throw new AssertionError("pods were replaced: " + web.replacedSince(before));
    }

    private static void fill(Workload logs) {
        say("A plain StatefulSet, logs, fills its 1Gi");
        SimulatedKubelet kubelet = new SimulatedKubelet(logs.cluster(), "node-logs");
        ObjectNode set = Manifests.asStatefulSet(Manifests.steadySet("logs", kubelet.hosts(), Manifests.replicas(1)));
        set.withObject("/metadata/labels").put("autoscale", "example");
        logs.apply(set);
        logs.awaitSetSettled();
        Wait.until("the claim is bound", () -> logs.claim("data-logs-0").bound());
        var before = logs.identities();
        kubelet.use(logs, "data-logs-0", 870);
        try (ApiProxy proxy = ApiProxy.toKubelets(logs.cluster(), List.of(kubelet))) {
            System.out.print("$ kubectl steadyset volumes logs\n"
                    + logs.plugin(proxy.kubeconfig, "", "volumes", "logs").orThrow());
        }
        say("kubectl apply -f examples/autoscaler.yaml");
        logs.kubectl("apply", "-f", "examples/autoscaler.yaml");
        Wait.until(
                "the claim has grown",
                () -> logs.claim("data-logs-0").capacity().text().equals("2Gi")
                        && !logs.events(Kind.AUTOSCALER).isEmpty());
        logs.events(Kind.AUTOSCALER).forEach(event -> System.out.println("  " + event));
        if (!before.equals(logs.identities())) throw new AssertionError("the pod was replaced");
        System.out.println(
                "  data-logs-0 has " + logs.claim("data-logs-0").capacity() + ", and logs-0 is the same pod");
    }

    private static void follow(Workload web) {
        Set<String> shown = new HashSet<>();
        web.await("ready", status -> {
            Status.Condition ready = status.condition("Ready").orElseThrow();
            String line = ready.isTrue() ? "Ready" : ready.reason() + ": " + ready.message();
            if (shown.add(line)) System.out.println("  " + line);
            return ready.isTrue();
        });
    }

    private static void say(String text) {
        System.out.println("\n==> " + text);
    }
}
