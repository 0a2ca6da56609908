package io.steadyset.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Kind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real etcd, API server, controller manager and scheduler on loopback, with simulated nodes and storage. */
public final class ControlPlane implements AutoCloseable {
    private static ControlPlane shared;

    public final Path folder = Programs.scratch("cluster");
    public final Cluster cluster;
    public final AuditLog audit = new AuditLog(folder.resolve("audit.log"));
    private final Map<String, Process> processes = new HashMap<>();
    private final Map<String, List<String>> commands = new HashMap<>();
    private final Simulation simulation;

    /** The one that the tests share. It ends with the JVM. */
    public static synchronized ControlPlane shared() {
        if (shared == null) shared = new ControlPlane();
        return shared;
    }

    public ControlPlane() {
        this(false);
    }

    /** @param split for measuring: the StatefulSet controller gets a process called {@code statefulset}, and reads are audited too */
    public ControlPlane(boolean split, String... featureGates) {
        int etcd = Programs.freePort();
        int port = Programs.freePort();
        Programs.unchecked(() -> configure(port, split));
        start(
                "etcd",
                "--data-dir=etcd",
                "--unsafe-no-fsync",
                "--listen-client-urls=http://127.0.0.1:" + etcd,
                "--advertise-client-urls=http://127.0.0.1:" + etcd,
                "--listen-peer-urls=http://127.0.0.1:" + Programs.freePort());
        start(
                "kube-apiserver",
                "--etcd-servers=http://127.0.0.1:" + etcd,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + port,
                "--endpoint-reconciler-type=none",
                "--cert-dir=certs",
                "--token-auth-file=tokens.csv",
                "--authorization-mode=RBAC",
                "--service-cluster-ip-range=10.96.0.0/16",
                "--service-account-issuer=https://kubernetes.default.svc",
                "--service-account-key-file=sa.key",
                "--service-account-signing-key-file=sa.key",
                "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
                "--disable-admission-plugins=TaintNodesByCondition",
                "--allow-privileged",
                "--feature-gates="
                        + Stream.concat(
                                        Stream.of(featureGates),
                                        Kubernetes.atLeast(30) ? Stream.of() : Stream.of("ValidatingAdmissionPolicy"))
                                .map(gate -> gate + "=true")
                                .collect(Collectors.joining(",")),
                "--runtime-config=admissionregistration.k8s.io/v1beta1=" + !Kubernetes.atLeast(30),
                // A webhook's Service has no endpoints here, so that no call leaves loopback.
                "--enable-aggregator-routing",
                "--kubelet-preferred-address-types=InternalIP",
                "--enable-priority-and-fairness=false",
                "--audit-policy-file=audit.yaml",
                "--audit-log-path=audit.log",
                // With 0, the log is rotated at 100 MB, and what is counted in it starts again.
                "--audit-log-maxsize=100000");
        Wait.until(
                "the API server has a certificate; see " + folder,
                () -> Files.exists(folder.resolve("certs/apiserver.key")));
        cluster = new Cluster(folder.resolve("kubeconfig"), folder);
        awaitServer();
        // The garbage collector finds the kinds that exist when it starts at once, and later ones only after 30 s.
        cluster.install(Path.of("src/main/kubernetes"));
        // Its Service has no endpoints here, so the webhook that
        // fails closed is left to the namespaces that ask for it.
        ObjectNode webhooks =
                cluster.api.get(Kind.WEBHOOK, "", "steadyset-webhook").orElseThrow();
        webhooks.withObject("/webhooks/3/namespaceSelector/matchLabels").put("webhook", "yes");
        cluster.api.replace(Kind.WEBHOOK, webhooks);
        controller(
                "kube-controller-manager",
                "kube-controller-manager",
                // Each sync visits every volume, which a measurement would feel. 15 s is the default.
                "--pvclaimbinder-sync-period=" + (split ? "15s" : "5s"),
                // A create that loses a race stays charged to a quota until the next count, by default in 5 minutes.
                "--resource-quota-sync-period=15s",
                "--flex-volume-plugin-dir=plugins",
                "--controllers=garbagecollector,namespace,serviceaccount,persistentvolume-binder,pvc-protection,pv-protection,"
                        + "job,resourcequota,disruption,endpointslice,clusterrole-aggregation"
                        + (split ? "" : ",statefulset"));
        if (split) controller("statefulset", "kube-controller-manager", "--controllers=statefulset");
        // It can retry a pod before its own cache shows the claim bound, and by default then leaves it for 5 minutes.
        controller("kube-scheduler", "kube-scheduler", "--pod-max-in-unschedulable-pods-duration=5s");
        simulation = new Simulation(cluster);
    }

    /** SIGKILL, and a new process on the same port and etcd. */
    public void restartServer(Runnable meanwhile) {
        stop("kube-apiserver");
        meanwhile.run();
        launch("kube-apiserver");
        awaitServer();
    }

    /** As an upgrade of Kubernetes does that turns these gates on. */
    public void turnOn(String... featureGates) {
        restartServer(() -> commands.put(
                "kube-apiserver",
                Stream.concat(
                                commands.get("kube-apiserver").stream(),
                                Stream.of(featureGates).map(gate -> "--feature-gates=" + gate + "=true"))
                        .toList()));
    }

    /** Leaves the API server alone with its objects. */
    public void stopControllers() {
        simulation.close();
        Stream.of("kube-controller-manager", "statefulset", "kube-scheduler")
                .filter(processes::containsKey)
                .forEach(this::stop);
    }

    public ProcessHandle process(String name) {
        return processes.get(name).toHandle();
    }

    /** The pods that the simulated nodes have started in the workload's namespace: a name for each UID. */
    public List<String> podsStarted(Workload workload) {
        return simulation.nodes.started(workload.namespace());
    }

    private void awaitServer() {
        Wait.until("the API server is ready; see " + folder, () -> cluster.client.raw("/readyz") != null);
    }

    private Path configure(int port, boolean auditsReads) throws Exception {
        String token = UUID.randomUUID().toString();
        Files.writeString(
                folder.resolve("tokens.csv"),
                token + ",admin,admin,system:masters\n" + token
                        + "-controllers,system:kube-controller-manager,controllers,system:masters\n");
        KeyPairGenerator keys = KeyPairGenerator.getInstance("RSA");
        keys.initialize(2048);
        Files.writeString(
                folder.resolve("sa.key"),
                Pem.of("PRIVATE KEY", keys.generateKeyPair().getPrivate().getEncoded()));
        Files.writeString(folder.resolve("audit.yaml"), """
                apiVersion: audit.k8s.io/v1
                kind: Policy
                omitStages: [RequestReceived]
                rules:
                  - {level: Metadata, userGroups: ["system:serviceaccounts"], verbs: [create, update, patch, delete%s]}
                  - {level: Metadata, userGroups: ["system:serviceaccounts"], verbs: [get], resources: [{group: steadyset.io, resources: [steadysets]}]}
                """.formatted(auditsReads ? ", get, list" : ""));
        Path kubeconfig = Files.writeString(
                folder.resolve("kubeconfig"), """
                apiVersion: v1
                kind: Config
                clusters: [{name: local, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}]
                users: [{name: admin, user: {token: "%s"}}]
                contexts: [{name: local, context: {cluster: local, user: admin}}]
                current-context: local
                """.formatted(port, folder.resolve("certs/apiserver.crt"), token));
        return Files.writeString(
                folder.resolve("controllers.kubeconfig"),
                Files.readString(kubeconfig).replace(token, token + "-controllers"));
    }

    private void start(String program, String... arguments) {
        commands.put(
                program,
                Stream.concat(Stream.of(Kubernetes.program(program)), Stream.of(arguments))
                        .toList());
        launch(program);
    }

    private void controller(String name, String program, String... arguments) {
        commands.put(
                name,
                Stream.concat(
                                Stream.of(
                                        Kubernetes.program(program),
                                        "--kubeconfig=controllers.kubeconfig",
                                        "--leader-elect=false",
                                        "--secure-port=0",
                                        "--kube-api-qps=1000",
                                        "--kube-api-burst=1000"),
                                Stream.of(arguments))
                        .toList());
        launch(name);
    }

    /** Memory is traded for time, except in the process whose memory the benchmark compares with. */
    private void launch(String name) {
        processes.put(
                name,
                Programs.start(
                        folder.resolve(name + ".log"),
                        name.equals("statefulset") ? Map.of() : Map.of("GOGC", "300"),
                        commands.get(name)));
    }

    private void stop(String name) {
        Programs.unchecked(() -> processes.get(name).destroyForcibly().waitFor());
    }

    @Override
    public void close() {
        simulation.close();
        cluster.client.close();
        processes.values().forEach(Process::destroyForcibly);
    }
}
