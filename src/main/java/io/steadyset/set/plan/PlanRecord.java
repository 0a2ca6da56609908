package io.steadyset.set.plan;

import io.steadyset.api.Change;
import io.steadyset.api.Keys;
import io.steadyset.api.PlanStatus;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Names;
import io.steadyset.model.Resource;
import io.steadyset.model.Stored;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps {@code status.plan}. The planner lists only what is left to do, while the record goes on
 * showing all that the plan set out to do, under one id. The id is what the user approves, so it
 * changes with the spec, and whenever more is at stake than the record shows.
 */
public final class PlanRecord {
    /** More pod names than this are not repeated for each field, since etcd takes 1.5 MiB. */
    private static final int MOST_NAMES = 1000;

    private PlanRecord() {}

    public static @Nullable PlanStatus next(@Nullable PlanStatus recorded, List<Change> left, Resource resource) {
        if (left.isEmpty()) return recorded;
        String digest = resource.specDigest().orElse(recorded == null ? "" : recorded.digest());
        if (recorded == null
                || recorded.done()
                || !recorded.digest().equals(digest)
                || !left.stream().allMatch(change -> covered(change, recorded))) {
            long serial = recorded == null ? 1 : recorded.serial() + 1;
            // The serial is spelled out so that two ids of one resource cannot collide.
            String id = "p" + serial + "-"
                    + Json.digest(resource.uid() + serial + digest).substring(0, 6);
            return status(id, serial, digest, abridged(left));
        }
        Stream<Change> unlisted = left.stream()
                .filter(change -> change.restarts() == 0
                        && recorded.changes().stream()
                                .noneMatch(listed -> listed.field().equals(change.field())));
        return status(
                        recorded.id(),
                        recorded.serial(),
                        digest,
                        Stream.concat(recorded.changes().stream(), unlisted).toList())
                .deselecting(recorded.deselected());
    }

    private static List<Change> abridged(List<Change> changes) {
        if (changes.stream().mapToInt(Change::restarts).sum() <= MOST_NAMES) return changes;
        Set<List<Object>> listed = new HashSet<>();
        return changes.stream()
                .map(change -> listed.add(List.of(change.cause(), change.approval() != null, change.pods()))
                        ? change
                        : change.withoutPods())
                .toList();
    }

    public static boolean approved(@Nullable PlanStatus recorded, Stored resource) {
        return recorded != null
                && !recorded.done()
                && resource.annotation(Keys.APPROVE).equals(recorded.id());
    }

    private static boolean covered(Change change, PlanStatus recorded) {
        return (change.approval() == null && change.restarts() == 0)
                || recorded.changes().stream()
                        .anyMatch(listed -> (change.restarts() > 0
                                        ? listed.cause() == change.cause()
                                        : listed.field().equals(change.field()))
                                && listed.pods().containsAll(change.pods())
                                && (change.approval() == null || listed.approval() != null));
    }

    public static PlanStatus status(String id, long serial, String digest, List<Change> changes) {
        int restarts = (int) changes.stream()
                .flatMap(change -> change.pods().stream())
                .distinct()
                .count();
        return new PlanStatus(id, serial, digest, false, restarts, changes, null);
    }

    /** What waits, why, and how to approve it. */
    public static String approvalRequest(List<String> fields, String why, Resource resource, PlanStatus plan) {
        String kind = resource.kind() == Kind.CHANGE
                ? "stschange"
                : resource.kind().title().toLowerCase(Locale.ROOT);
        return Names.few(fields) + ": " + why + ". To go ahead: kubectl annotate " + kind + " " + resource.name()
                + " -n " + resource.namespace() + " --overwrite " + Keys.APPROVE + "=" + plan.id();
    }
}
