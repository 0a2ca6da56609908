package io.steadyset.set.plan;

import com.fasterxml.jackson.databind.JsonNode;
import io.steadyset.model.Json;
import io.steadyset.model.PodSpecs;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A container that would no longer find its data at its path. A database that finds an empty directory there may start
 * afresh, and pass that on to its peers.
 *
 * @param claim the name of the claim, or of the claim template, that it has now
 */
public record DataLoss(String field, String claim, String sentence) {
    private static final Set<String> FILES = Set.of("configMap", "secret", "projected", "downwardAPI");

    /**
     * @param claim empty for a volume of any other kind
     * @param pod what a claim template's name is followed by; empty for a claim that is mounted by name
     */
    private record Mount(String path, String volume, String claim, String pod, String within, boolean files) {
        /** What a container finds at a path at or below this mount. */
        String at(String below) {
            return claim
                    + pod + "/"
                    + (within + "/" + below.substring(path.length()))
                            .replaceAll("/+", "/")
                            .replaceAll("^/|/$", "");
        }

        String describe() {
            return (claim.isEmpty() ? "the volume " + volume + ", which is no claim" : "the claim " + claim)
                    + (within.isEmpty() ? "" : " (subPath " + within + ")");
        }
    }

    /** Compares what each container finds at each path, whatever the volumes are called. */
    public static List<DataLoss> between(String set, SetSpec from, SetSpec to) {
        // The only pod may get its own claim by name, as with a chart's existingClaim.
        String pod = to.replicas() == 1 ? "-" + set + "-" + to.firstOrdinal() : " of each pod";
        Map<String, List<Mount>> before = mounts(from, pod);
        Map<String, List<Mount>> after = mounts(to, pod);
        // A container that is renamed can only be among the new ones.
        List<List<Mount>> renamed = after.keySet().stream()
                .filter(name -> !before.containsKey(name))
                .map(after::get)
                .toList();
        List<DataLoss> losses = new ArrayList<>();
        before.forEach((container, had) -> {
            List<Mount> has = after.get(container);
            if (has != null) {
                losses.addAll(of(container, had, has));
            } else if (renamed.stream()
                    .noneMatch(other -> of(container, had, other).isEmpty())) {
                renamed.stream()
                        .map(other -> of(container, had, other))
                        .min(Comparator.comparingInt(List::size))
                        .ifPresent(least -> least.stream()
                                .filter(loss -> isReplaced(loss, had, renamed, after))
                                .forEach(losses::add));
            }
        });
        return losses;
    }

    /** A container may simply go, such as an init container, as long as another has its claim and no new one has other data at its path. */
    private static boolean isReplaced(
            DataLoss loss, List<Mount> had, List<List<Mount>> renamed, Map<String, List<Mount>> after) {
        Set<String> paths = had.stream()
                .filter(mount -> mount.claim.equals(loss.claim))
                .map(Mount::path)
                .collect(Collectors.toSet());
        return renamed.stream().flatMap(List::stream).anyMatch(mount -> paths.contains(mount.path))
                || after.values().stream().flatMap(List::stream).noneMatch(mount -> mount.claim.equals(loss.claim));
    }

    private static List<DataLoss> of(String container, List<Mount> had, List<Mount> has) {
        return Stream.concat(had.stream(), has.stream().filter(mount -> !mount.files))
                .map(Mount::path)
                .distinct()
                .flatMap(path -> covering(had, path)
                        .filter(was -> !was.claim.isEmpty())
                        .flatMap(was -> {
                            Optional<Mount> now = covering(has, path);
                            if (now.filter(mount -> mount.at(path).equals(was.at(path)))
                                    .isPresent()) return Optional.<DataLoss>empty();
                            return Optional.of(new DataLoss(
                                    "template.spec.containers[" + container + "].volumeMounts[" + path + "]",
                                    was.claim,
                                    "container " + container + " loses its data at " + path + ": it has "
                                            + was.describe() + " there, and would find "
                                            + now.map(Mount::describe).orElse("no volume")
                                            + ". The data stays in its claim, and is not copied"));
                        })
                        .stream())
                .toList();
    }

    private static Optional<Mount> covering(List<Mount> mounts, String path) {
        return mounts.stream()
                .filter(mount -> (path + "/").startsWith(mount.path + "/"))
                .max(Comparator.comparingInt(mount -> mount.path.length()));
    }

    private static Map<String, List<Mount>> mounts(SetSpec spec, String suffix) {
        JsonNode pod = spec.template().path("spec");
        Map<String, JsonNode> volumes = new HashMap<>();
        pod.path("volumes").forEach(volume -> volumes.put(volume.path("name").asText(), volume));
        Map<String, List<Mount>> mounts = new LinkedHashMap<>();
        PodSpecs.containers(pod)
                .forEach(container -> mounts.put(
                        container.path("name").asText(),
                        Stream.concat(
                                        container.path("volumeMounts").valueStream(),
                                        container.path("volumeDevices").valueStream())
                                .map(mount -> {
                                    String name = mount.path("name").asText();
                                    JsonNode volume = volumes.getOrDefault(name, Json.object());
                                    boolean templated = spec.claimNames().contains(name);
                                    return new Mount(
                                            Structure.trimmed(mount.path("mountPath")
                                                    .asText(mount.path("devicePath")
                                                            .asText())),
                                            name,
                                            templated
                                                    ? name
                                                    : volume.at("/persistentVolumeClaim/claimName")
                                                            .asText(),
                                            templated ? suffix : "",
                                            mount.path("subPath").asText()
                                                    + mount.path("subPathExpr").asText(),
                                            !templated && FILES.stream().anyMatch(volume::has));
                                })
                                .toList()));
        return mounts;
    }

    /** Whether there is any data to lose: no pod has had a volume that was added a moment ago. */
    boolean hasData(Snapshot snapshot, SetSpec from) {
        return from.claimTemplate(claim)
                .map(template -> snapshot.claimsOf(template, from).stream()
                        .anyMatch(each -> snapshot.pod(snapshot.name() + "-" + each.ordinal())
                                .map(pod -> pod.mounts(each.name()))
                                .orElse(true)))
                .orElse(true);
    }
}
