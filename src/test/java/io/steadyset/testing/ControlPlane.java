package io.steadyset.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A real etcd, API server, controller manager and scheduler on loopback, with simulated nodes and storage. */
public final class ControlPlane implements AutoCloseable {
    public final Path folder = Programs.scratch("cluster");
    public final Cluster cluster;
    public final AuditLog audit = new AuditLog(folder.resolve("audit.log"));
    private final List<Process> processes = new ArrayList<>();
    private final Simulation simulation;

    public ControlPlane() {
        int etcd = Programs.freePort();
        int port = Programs.freePort();
        Programs.unchecked(() -> configure(port));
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
                // A webhook's Service has no endpoints here, so that no call leaves loopback.
                "--enable-aggregator-routing",
                "--kubelet-preferred-address-types=InternalIP",
                "--enable-priority-and-fairness=false",
                "--audit-policy-file=audit.yaml",
                "--audit-log-path=audit.log",
                "--audit-log-maxsize=0");
        Wait.until(
                "the API server has a certificate; see " + folder,
                () -> Files.exists(folder.resolve("certs/apiserver.key")));
        cluster = new Cluster(folder.resolve("kubeconfig"), folder);
        Wait.until("the API server is ready; see " + folder, () -> cluster.client.raw("/readyz") != null);
        // The garbage collector finds the kinds that exist when it starts at once, and later ones only after 30 s.
        cluster.install(Path.of("src/main/kubernetes"));
        List<String> common = List.of(
                "--kubeconfig=kubeconfig",
                "--leader-elect=false",
                "--secure-port=0",
                "--kube-api-qps=1000",
                "--kube-api-burst=1000");
        start(
                "kube-controller-manager",
                Stream.concat(
                                common.stream(),
                                Stream.of(
                                        "--pvclaimbinder-sync-period=5s",
                                        "--flex-volume-plugin-dir=plugins",
                                        "--controllers=statefulset,garbagecollector,namespace,serviceaccount,persistentvolume-binder,pvc-protection,pv-protection,resourcequota,disruption,endpointslice,clusterrole-aggregation"))
                        .toArray(String[]::new));
        start("kube-scheduler", common.toArray(String[]::new));
        simulation = new Simulation(cluster);
    }

    private Path configure(int port) throws Exception {
        String token = UUID.randomUUID().toString();
        Files.writeString(folder.resolve("tokens.csv"), token + ",admin,admin,system:masters\n");
        KeyPairGenerator keys = KeyPairGenerator.getInstance("RSA");
        keys.initialize(2048);
        Files.writeString(
                folder.resolve("sa.key"),
                Pem.of("PRIVATE KEY", keys.generateKeyPair().getPrivate().getEncoded()));
        Files.writeString(folder.resolve("audit.yaml"), """
                apiVersion: audit.k8s.io/v1
                kind: Policy
                omitStages: [RequestReceived]
                rules: [{level: Metadata, userGroups: ["system:serviceaccounts"], verbs: [create, update, patch, delete]}]
                """);
        return Files.writeString(
                folder.resolve("kubeconfig"), """
                apiVersion: v1
                kind: Config
                clusters: [{name: local, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}]
                users: [{name: admin, user: {token: "%s"}}]
                contexts: [{name: local, context: {cluster: local, user: admin}}]
                current-context: local
                """.formatted(port, folder.resolve("certs/apiserver.crt"), token));
    }

    private void start(String program, String... arguments) {
        processes.add(Programs.start(
                folder.resolve(program + ".log"),
                Map.of("GOGC", "300"),
                Stream.concat(Stream.of(Programs.kubernetes(program)), Stream.of(arguments))
                        .toList()));
    }

    @Override
    public void close() {
        simulation.close();
        cluster.client.close();
        processes.forEach(Process::destroyForcibly);
    }
}
