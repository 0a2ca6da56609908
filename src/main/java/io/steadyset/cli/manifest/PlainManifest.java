package io.steadyset.cli.manifest;

import io.steadyset.api.Options;
import io.steadyset.api.SetStatus;
import io.steadyset.model.LiveSet;
import io.steadyset.model.SetName;
import io.steadyset.model.Stored;
import io.steadyset.set.plan.Applied;
import io.steadyset.set.plan.Mandate;
import io.steadyset.set.plan.WrittenSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What applying a plain StatefulSet's manifest asks of the set. Only {@code plan} has this mandate, and nothing carries it out. */
record PlainManifest(Stored manifest, SetStatus status, Options options) implements Mandate {

    @Override
    public SetName set() {
        return SetName.of(manifest);
    }

    @Override
    public WrittenSet written(@Nullable LiveSet live) {
        return WrittenSet.of(manifest, null);
    }

    @Override
    public boolean isWholeSpec() {
        return true;
    }

    @Override
    public boolean setsReplicas() {
        return manifest.spec().hasNonNull("replicas");
    }

    @Override
    public Optional<String> approvalGate(@Nullable LiveSet live, boolean beyondStrategy) {
        return options.restarts().approvalGate();
    }

    @Override
    public Mandate.ClaimScope claims(String claimTemplate) {
        return Mandate.ClaimScope.WHERE_POSSIBLE;
    }

    @Override
    public Applied applied(LiveSet live) {
        return Applied.ofLastManifest(live);
    }
}
