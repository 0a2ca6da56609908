package io.steadyset.set.plan;

import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.SetSpec;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataLossTest {
    /** Containers are written as {@code name:volume@path[#subPath],...}. The volumes data, store and logs are claim templates. */
    private static SetSpec spec(String containers) {
        ObjectNode spec = yaml(
                "{volumeClaimTemplates: [{metadata: {name: data}}, {metadata: {name: store}}, {metadata: {name: logs}}],"
                        + " template: {spec: {volumes: [{name: tmp, emptyDir: {}}, {name: conf, configMap: {name: c}},"
                        + " {name: named, persistentVolumeClaim: {claimName: data}},"
                        + " {name: one, persistentVolumeClaim: {claimName: shared}}, {name: two, persistentVolumeClaim: {claimName: shared}}]}}}");
        for (String text : containers.split(" ", -1)) {
            String[] parts = text.split("[:,]", -1);
            ObjectNode container = spec.withArray(
                            "/template/spec/" + (parts[0].startsWith("init") ? "initContainers" : "containers"))
                    .addObject()
                    .put("name", parts[0]);
            for (String mount : Arrays.copyOfRange(parts, 1, parts.length)) {
                String[] words = (mount + "#").split("[@#]", -1);
                container
                        .withArrayProperty("volumeMounts")
                        .addObject()
                        .put("name", words[0])
                        .put("mountPath", words[1])
                        .put("subPath", words[2]);
            }
        }
        return new SetSpec(spec);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "app:data@/d | app:data@/d/ | ",
                "app:data@/d | db:data@/d | ",
                "app:one@/d | app:two@/d | ",
                "app:data@/d | app:data@/d,logs@/dl,conf@/d/my.cnf | ",
                "app:data@/d | side app:data@/d | ",
                "app:data@/d init:data@/d | app:data@/d side | ",
                "app:data@/d side:logs@/l | app:data@/d | ",
                "app:tmp@/d | app:data@/d | ",
                "app:data@/d | app:named@/d | app loses its data at /d",
                "app:data@/d | app:store@/d | app loses its data at /d",
                "app:data@/d | db:store@/d | app loses its data at /d",
                "app:data@/d | db | app loses its data at /d",
                "app:data@/d | app:tmp@/d | app loses its data at /d",
                "app:data@/d | first:data@/d app | app loses its data at /d",
                "app:data@/d | app:data@/d#pg | subPath pg",
                "app:data@/d | app:data@/d,logs@/d/wal | app loses its data at /d/wal",
                "app:data@/d,logs@/l | app:logs@/d,data@/l | would find the claim logs",
                "app:data@/d init:logs@/l | app:data@/d init:store@/l | init loses its data at /l",
                "app:data@/d side:logs@/l | app:data@/d side:store@/l | side loses its data at /l"
            })
    void comparesWhatEachContainerFindsAtEachPath(String before, String after, String said) {
        List<DataLoss> losses = DataLoss.between("db", spec(before), spec(after));
        if (said == null) assertThat(losses).isEmpty();
        else
            assertThat(losses).first().extracting(DataLoss::sentence).asString().contains(said);
    }

    @ParameterizedTest
    @CsvSource({"1, data-db-0, 0", "1, data-db-1, 1", "2, data-db-0, 1"})
    void theOnlyPodMayGetItsOwnClaimByName(int replicas, String claim, int losses) {
        String pod = "{containers: [{name: app, volumeMounts: [{name: data, mountPath: /data}]}]%s}";
        SetSpec templated = new SetSpec(
                yaml("{replicas: %d, volumeClaimTemplates: [{metadata: {name: data}}], template: {spec: %s}}"
                        .formatted(replicas, pod.formatted(""))));
        SetSpec named = new SetSpec(yaml("{replicas: %d, template: {spec: %s}}"
                .formatted(
                        replicas,
                        pod.formatted(
                                ", volumes: [{name: data, persistentVolumeClaim: {claimName: " + claim + "}}]"))));
        assertThat(DataLoss.between("db", templated, named)).hasSize(losses);
        assertThat(DataLoss.between("db", named, templated)).hasSize(losses);
    }
}
