package io.steadyset.cli.command;

import io.steadyset.api.Keys;
import io.steadyset.cli.kubeconfig.Connection;
import io.steadyset.migration.ClusterStorage;
import io.steadyset.migration.MigrationPlan;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetName;
import io.steadyset.model.Size;
import io.steadyset.model.Write;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A larger claim template would grow the volumes that are about to be left, which cannot be undone. A mark on their claims prevents it.
 *
 * @param leaving the smaller claims that this migration or a later one moves
 * @param growing the other smaller claims, and those that get a smaller volume back
 *
 */
record MoveMarks(Connection connection, Size size, List<Claim> leaving, List<Claim> growing) {
    /** @param edited the set with the new claim template */
    static MoveMarks of(Connection connection, LiveSet edited, String templateName, List<MigrationPlan.Item> moving) {
        ClaimTemplate template = edited.setSpec().claimTemplate(templateName).orElseThrow();
        MigrationPlan.Storage storage = new ClusterStorage(connection.cluster(), SetName.of(edited));
        Set<String> chosen = moving.stream().map(item -> item.claim().name()).collect(Collectors.toSet());
        Map<Boolean, List<Claim>> smaller = connection.boundClaims(edited, templateName).stream()
                .filter(claim -> claim.size().below(template.request()))
                .collect(Collectors.partitioningBy(
                        claim -> chosen.contains(claim.name()) || MigrationPlan.differs(claim, template, storage)));
        Stream<Claim> restored = moving.stream()
                .filter(item -> item.previous() != null
                        && item.target().name().equals(templateName)
                        && item.previous().size().below(template.request())
                        && !MigrationPlan.differs(item.previous(), template, storage))
                .map(MigrationPlan.Item::claim);
        return new MoveMarks(
                connection,
                template.request(),
                smaller.getOrDefault(true, List.of()),
                Stream.concat(smaller.getOrDefault(false, List.of()).stream(), restored)
                        .toList());
    }

    /** An earlier size stays, since the live template may still have it. */
    void put() {
        for (Claim claim : leaving) {
            String earlier = claim.annotation(Keys.MOVES_TO);
            if (!claim.movesTo(size)) mark(claim, (earlier.isEmpty() ? "" : earlier + ",") + size);
        }
    }

    void takeBack() {
        leaving.forEach(claim -> mark(claim, claim.annotation(Keys.MOVES_TO)));
    }

    private void mark(Claim claim, String sizes) {
        connection.write(Write.annotation(Kind.CLAIM, claim, Keys.MOVES_TO, sizes));
    }
}
