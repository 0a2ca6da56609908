package io.steadyset.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.api.MigrationSpec;
import io.steadyset.api.MigrationSpec.Source;
import io.steadyset.api.MigrationStatus;
import io.steadyset.api.Options;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A request to give a StatefulSet's claims other volumes. */
public record VolumeMigration(ObjectNode json) implements OneOff {
    public static VolumeMigration of(Stored set, String name, ObjectNode spec) {
        return new VolumeMigration(OneOff.manifest(Kind.MIGRATION, set, name, spec));
    }

    @Override
    public Kind kind() {
        return Kind.MIGRATION;
    }

    public MigrationSpec readSpec() {
        return Specs.read(spec(), MigrationSpec.class);
    }

    @Override
    public MigrationStatus readStatus() {
        return StoredStatus.of(this, MigrationStatus.class).read();
    }

    public Source source() {
        return readSpec().source();
    }

    public Optional<String> volume() {
        return Optional.ofNullable(readSpec().volume());
    }

    /** Whether the migration says itself what or where the volumes are to be. */
    public boolean hasTarget() {
        return readSpec().to() != null || readSpec().placement() != null;
    }

    /** Whether a Job may mount this claim while its pod runs. */
    public boolean readsLive(Claim claim) {
        return claim.shareable() && !Boolean.FALSE.equals(readSpec().copyWhileRunning());
    }

    public Optional<Duration> maxDowntime() {
        return Optional.ofNullable(readSpec().maxDowntime()).map(Options::duration);
    }

    /** In bytes a second; 0 for no limit. */
    public long bandwidth() {
        return Optional.ofNullable(readSpec().bandwidth())
                .map(text -> Size.of(text).bytes())
                .orElse(0L);
    }

    public MigrationSpec.Job job() {
        return requireNonNullElse(readSpec().job(), new MigrationSpec.Job(null, Map.of(), Map.of()));
    }

    /** Adds what {@code job} asks for to the metadata of a Job, a pod or a claim of the migration's own. */
    public ObjectNode decorate(ObjectNode metadata) {
        job().labels().forEach((key, value) -> metadata.withObject("/labels").putIfAbsent(key, Json.tree(value)));
        job().annotations()
                .forEach((key, value) -> metadata.withObject("/annotations").put(key, value));
        return metadata;
    }

    public Optional<Size> size() {
        return Optional.ofNullable(readSpec().to()).map(MigrationSpec.To::size).map(Size::of);
    }

    /** The claim template, with what {@code to} says instead. */
    public ClaimTemplate appliedTo(ClaimTemplate template) {
        ClaimTemplate sized = size().map(template::withRequest).orElse(template);
        return Optional.ofNullable(readSpec().to())
                .map(MigrationSpec.To::storageClassName)
                .map(sized::withClass)
                .orElse(sized);
    }

    /** The volume that this claim is to get. It is smaller than the present volume only if someone has asked for that. */
    public ClaimTemplate targetFor(Claim claim, ClaimTemplate template) {
        ClaimTemplate asked = appliedTo(template);
        boolean grown = claim.autoscaled().isPresent();
        boolean lowers = size().isPresent() || !(hasTarget() || grown || source() == Source.Empty);
        Size present = grown ? claim.request() : claim.request().min(claim.capacity());
        return lowers ? asked : asked.withRequest(asked.request().max(present));
    }

    /** Empty for all. */
    public List<Integer> ordinals() {
        return readSpec().ordinals();
    }

    public Optional<Duration> keepPrevious() {
        return Optional.ofNullable(readSpec().keepPrevious()).map(Options::duration);
    }

    /** Whether the operator is about to be removed, so that no pod may be stopped at this time. */
    public boolean mayNotStopAt(Instant time) {
        // Such times sort as text, and any other text has no effect.
        String until = annotation(Keys.NO_STOP_BEFORE);
        return until.matches("[0-9T:-]{19}Z") && until.compareTo(time.toString()) > 0;
    }

    public boolean covers(int ordinal) {
        return ordinals().isEmpty() || ordinals().contains(ordinal);
    }
}
