package io.steadyset.job;

import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.model.Pod;
import java.util.List;
import org.junit.jupiter.api.Test;

class HookPodTest {
    @Test
    void hasThePodsSettingsAndNoneOfItsData() {
        Pod pod = new Pod(yaml("""
    metadata: {name: db-1, labels: {a.b/c: "$(x)"}}
    status: {podIP: 192.0.2.1}
    spec:
      nodeName: n
      hostNetwork: true
      securityContext: {runAsUser: 999}
      containers:
        - image: db:1
          args: [serve]
          envFrom: [{secretRef: {name: s}}]
          env:
            - {name: ME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: LABEL, valueFrom: {fieldRef: {fieldPath: "metadata.labels['a.b/c']"}}}
            - {name: POD_IP, value: other}
          volumeMounts: [{name: data, mountPath: /data}, {name: tls, mountPath: /tls, subPath: a}, {name: host, mountPath: /host}]
      volumes: [{name: data, persistentVolumeClaim: {claimName: c}}, {name: tls, secret: {secretName: t}}, {name: host, hostPath: {path: /}}, {name: unmounted, secret: {secretName: u}}]
    """));
        assertThat(new HookPod(pod).running(pod.spec().at("/containers/0"), List.of("ask", "$(POD_NAME)")))
                .isEqualTo(yaml("""
    nodeName: n
    restartPolicy: Never
    automountServiceAccountToken: false
    terminationGracePeriodSeconds: 1
    securityContext: {runAsUser: 999}
    containers:
      - name: hook
        image: db:1
        imagePullPolicy: IfNotPresent
        command: [ask, $(POD_NAME)]
        envFrom: [{secretRef: {name: s}}]
        env: [{name: POD_IP, value: 192.0.2.1}, {name: POD_NAME, value: db-1}, {name: ME, value: db-1}, {name: LABEL, value: $$(x)}]
        volumeMounts: [{name: tls, mountPath: /tls, subPath: a}]
    volumes: [{name: tls, secret: {secretName: t}}]
    """));
    }
}
