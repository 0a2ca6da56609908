package io.steadyset.model;

import io.steadyset.api.Keys;
import java.util.List;
import java.util.Map;

/** The marks by which a pod or a claim shows that a migration is at work on it. */
public final class MigrationMarks {
    private MigrationMarks() {}

    public static boolean anyIn(Map<String, String> labels, Map<String, String> annotations, List<String> finalizers) {
        return labels.containsKey(Keys.HELD_BY_MIGRATION) || ofAMove(labels, annotations, finalizers);
    }

    /** Whether it is only one of the other members, which the controller must not replace during a move. */
    public static boolean onlyHeld(Stored object) {
        return !ofAMove(object.labels(), Json.strings(object.metadata().path("annotations")), object.finalizers());
    }

    private static boolean ofAMove(
            Map<String, String> labels, Map<String, String> annotations, List<String> finalizers) {
        return labels.containsKey(Keys.MIGRATION)
                || annotations.containsKey(Keys.MIGRATING)
                || finalizers.contains(Keys.MIGRATION);
    }

    public static boolean anyOn(Stored object) {
        return anyIn(object.labels(), Json.strings(object.metadata().path("annotations")), object.finalizers());
    }
}
