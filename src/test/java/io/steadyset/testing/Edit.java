package io.steadyset.testing;

import static io.steadyset.testing.Manifests.app;
import static io.steadyset.testing.Manifests.cpu;
import static io.steadyset.testing.Manifests.retention;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.volume;
import static io.steadyset.testing.Manifests.with;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.SetSpec;
import java.util.Random;
import java.util.function.Consumer;

/**
 * A random edit of the spec that {@link #start} makes, with what it may cost by the table in
 * docs/changes.md. That is written down here, and not asked of the planner.
 */
public record Edit(String name, boolean restarts, Consumer<ObjectNode> change) {
    public static final int MOST_REPLICAS = 4;
    private static final String CONTAINER = "/template/spec/containers/0";

    public static ObjectNode start() {
        return steadySet(
                "db",
                cpu("100m"),
                with(CONTAINER + "/resources/requests/memory", "64Mi"),
                with("/restarts", "{inPlaceAnnotations: [note]}"),
                retention("Retain", "Retain"));
    }

    /** @param resizes whether the cluster can resize a running pod */
    public static Edit any(Random random, boolean resizes) {
        int n = random.nextInt(3);
        return switch (random.nextInt(26)) {
            case 0, 1 ->
                gentle("/volumeClaimTemplates/0/spec/resources/requests/storage", 1 + random.nextInt(8) + "Gi");
            case 2 -> gentle("/volumeClaimTemplates/0/metadata/labels", n == 0 ? "null" : "{tier: t" + n + "}");
            case 3 -> gentle("/serviceName", "peers" + n);
            case 4 -> gentle("/podManagementPolicy", n == 0 ? "Parallel" : "OrderedReady");
            case 5 -> new Edit("selector app" + n, false, app("app" + n));
            case 6 -> gentle("/template/metadata/labels/version", n == 0 ? "null" : "v" + n);
            case 7 -> gentle("/template/metadata/annotations/note", n == 0 ? "null" : "n" + n);
            case 8 -> new Edit("cpu " + n, !resizes, cpu(n + 1 + "00m"));
            case 9 -> new Edit("more memory", !resizes, spec -> addMemory(spec, 1));
            case 10 -> gentle("/minReadySeconds", n == 0 ? "1" : "null");
            case 11 -> gentle("/revisionHistoryLimit", "" + (8 + n));
            case 12 ->
                gentle("/services", n == 0 ? "null" : "[{metadata: {name: client}, spec: {ports: [{port: 80}]}}]");
            case 13 ->
                gentle(
                        "/" + SetSpec.RETENTION + (random.nextBoolean() ? "/whenScaled" : "/whenDeleted"),
                        n == 0 ? "Retain" : "Delete");
            case 14 ->
                gentle("/restarts/lastPods", n == 0 ? "{matchLabels: {apps.kubernetes.io/pod-index: '1'}}" : "null");
            case 15 -> gentle("/restarts/policy", n == 0 ? "Manual" : "IfRequired");
            case 16 -> gentle("/deletionPolicy", n == 0 ? "Orphan" : "Delete");
            case 17 -> gentle("/replicas", "" + random.nextInt(MOST_REPLICAS + 1));
            case 18 -> restarting(CONTAINER + "/image", "app:" + n);
            case 19 -> restarting("/template/metadata/annotations/checksum", "c" + n);
            case 20 -> restarting(CONTAINER + "/env", n == 0 ? "null" : "[{name: A, value: a" + n + "}]");
            case 21 -> new Edit("less memory", true, spec -> addMemory(spec, -1));
            case 22 -> gentle("/volumeClaimTemplates/0/spec/volumeAttributesClassName", "class" + n);
            case 23 -> gentle("/health", n == 0 ? "null" : "{onFailure: " + (n == 1 ? "Restart" : "Rollback") + "}");
            case 24 -> gentle("/expansion", n == 0 ? "null" : "{maxGrowthFactor: " + (n + 1) + "}");
            default -> new Edit("second volume", true, Edit::toggleVolume);
        };
    }

    private static void addMemory(ObjectNode spec, int mebibytes) {
        ObjectNode requests = spec.withObject(CONTAINER + "/resources/requests");
        requests.put("memory", Integer.parseInt(requests.path("memory").asText().replace("Mi", "")) + mebibytes + "Mi");
    }

    private static void toggleVolume(ObjectNode spec) {
        if (spec.path(SetSpec.CLAIM_TEMPLATES).size() == 1) {
            volume("queue").accept(spec);
        } else {
            spec.withArrayProperty(SetSpec.CLAIM_TEMPLATES).remove(1);
            spec.withArray(CONTAINER + "/volumeMounts").remove(1);
        }
    }

    private static Edit gentle(String pointer, String value) {
        return new Edit(pointer + " " + value, false, with(pointer, value));
    }

    private static Edit restarting(String pointer, String value) {
        return new Edit(pointer + " " + value, true, with(pointer, value));
    }

    @Override
    public String toString() {
        return name;
    }
}
