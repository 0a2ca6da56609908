package io.steadyset.oneoff;

import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.OneOff;
import io.steadyset.model.SetSpec;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.VolumeMigration;
import io.steadyset.step.Cluster;
import io.steadyset.step.Report;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A StatefulSetChange or a VolumeMigration that has failed is stalled only until a later one has done its work. */
public final class Cure {
    private Cure() {}

    /** For a resource that has ended. Its status changes only if it is cured. No watch shows that another resource has ended. */
    public static void review(OneOff ended, Report report, Cluster cluster) {
        if (ended.terminating() || !ended.isTrue("Stalled")) return;
        Stream.of(Kind.CHANGE, Kind.MIGRATION)
                .flatMap(kind -> Turns.ofKind(kind, ended.set(), cluster))
                .filter(other -> cures(other, ended))
                .findFirst()
                .ifPresentOrElse(
                        later -> report.supersede(
                                "It failed, and " + later.kind().title() + " " + later.name() + " has succeeded since"),
                        () -> report.retries = true);
    }

    static boolean cures(OneOff later, OneOff failed) {
        if (!later.complete()
                || later.created().isBefore(failed.created())
                || endOf(later, "Complete").compareTo(endOf(failed, "Failed")) < 0) return false;
        if (later instanceof StatefulSetChange change && change.followsPolicy()) return false;
        boolean alike = later instanceof VolumeMigration migration
                ? !migration.readStatus().claims.isEmpty()
                        && (!(failed instanceof VolumeMigration earlier) || earlier.source() == migration.source())
                : failed instanceof StatefulSetChange earlier
                        && earlier.replacesStuckPods() == ((StatefulSetChange) later).replacesStuckPods();
        return alike
                && covers(templates(later), templates(failed))
                && covers(ordinals(later), ordinals(failed))
                && fields(later).containsAll(fields(failed));
    }

    private static String endOf(OneOff resource, String outcome) {
        return resource.condition(outcome).path("lastTransitionTime").asText();
    }

    /** An empty collection stands for all. */
    private static <T> boolean covers(Collection<T> later, Collection<T> failed) {
        return later.isEmpty() || (!failed.isEmpty() && later.containsAll(failed));
    }

    private static Collection<String> templates(OneOff resource) {
        return resource instanceof VolumeMigration migration
                ? migration.volume().stream().toList()
                : ((StatefulSetChange) resource).readSpec().storage().keySet();
    }

    private static List<Integer> ordinals(OneOff resource) {
        return resource instanceof VolumeMigration migration ? migration.ordinals() : List.of();
    }

    /** The fields of the set that the resource is about. */
    private static Set<String> fields(OneOff resource) {
        if (!(resource instanceof StatefulSetChange change)) return Set.of(SetSpec.CLAIM_TEMPLATES);
        Set<String> fields = Json.keys(change.readSpec().patch());
        if (!change.readSpec().storage().isEmpty()) fields.add(SetSpec.CLAIM_TEMPLATES);
        return fields;
    }
}
