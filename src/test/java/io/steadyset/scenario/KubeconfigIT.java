package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.testing.Kubernetes;
import io.steadyset.testing.Programs;
import io.steadyset.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The plugin gets as far with each kubeconfig as kubectl does. */
class KubeconfigIT extends Scenario {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{tokenFile: token} | {} | true",
                "{token: $token, as: nobody} | {} | false",
                "{token: $token, as-groups: [readers]} | {} | false",
                "{token: $token, as: somebody, as-groups: [readers], as-uid: allowed} | {} | true",
                "{token: $token, as: somebody, as-groups: [readers], as-uid: other} | {} | false",
                "{token: $token, as: somebody, as-groups: [readers]} | {} | true",
                "{exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: ./sign in, args: ['a $b; c']}} | {} | true",
                "{exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: ./sign in, args: [wrong]}} | {} | false",
                "{token: $token} | {tls-server-name: kubernetes.default.svc} | true",
                "{token: $token} | {tls-server-name: other.example} | false",
                "{token: $token} | {proxy-url: 'http://127.0.0.1:$closed'} | false"
            })
    void meansWhatItMeansToKubectl(String user, String cluster, boolean works) throws IOException {
        db.kubectl("create", "serviceaccount", "me");
        CLUSTER.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRole
                metadata: {name: %s}
                rules:
                  - {apiGroups: ["*"], resources: ["*"], verbs: [get, list]}
                  - {apiGroups: [""], resources: [users, groups], verbs: [impersonate]}
                  - {apiGroups: [authentication.k8s.io], resources: [uids], resourceNames: [allowed], verbs: [impersonate]}
                """.formatted(db.namespace()));
        db.kubectl(
                "create",
                "clusterrolebinding",
                db.namespace(),
                "--clusterrole=" + db.namespace(),
                "--serviceaccount=" + db.namespace() + ":me");
        db.kubectl("create", "rolebinding", "readers", "--clusterrole=view", "--group=readers");
        ObjectNode config = (ObjectNode) Json.parse(Files.readString(CLUSTER.kubeconfigOf(db.namespace(), "me")));
        String token = config.at("/users/0/user/token").asText();
        Path folder = Programs.scratch("kubeconfig");
        Files.writeString(folder.resolve("token"), token + "\n");
        Path program = Files.writeString(folder.resolve("sign in"), """
                #!/bin/sh
                [ "$1" = 'a $b; c' ] && [ -n "$KUBERNETES_EXEC_INFO" ] &&
                echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "%s"}}'
                """.formatted(token));
        assertThat(program.toFile().setExecutable(true)).isTrue();
        config.withObject("/users/0").set("user", yaml(user.replace("$token", token)));
        config.withObject("/clusters/0/cluster").remove("insecure-skip-tls-verify");
        config.withObject("/clusters/0/cluster")
                .put("certificate-authority-data", Files.readAllBytes(CLUSTER.folder.resolve("certs/apiserver.crt")))
                .setAll(yaml(cluster.replace("$closed", "" + Programs.freePort())));
        Path file = Files.writeString(folder.resolve("config"), Json.text(config));

        Wait.eventually(() -> assertThat(Programs.run(
                                        "",
                                        Kubernetes.program("kubectl"),
                                        "--kubeconfig",
                                        file.toString(),
                                        "--cache-dir",
                                        folder.toString(),
                                        "get",
                                        "pvc")
                                .exit()
                        == 0)
                .isEqualTo(works));
        Programs.Result ours = db.plugin(file, "", "volumes");
        assertThat(ours.exit()).as(ours.output()).isEqualTo(works ? 0 : 2);
    }
}
