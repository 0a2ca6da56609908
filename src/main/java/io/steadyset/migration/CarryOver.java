package io.steadyset.migration;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.Keys;
import io.steadyset.model.Claim;
import io.steadyset.model.ClaimSpec;
import io.steadyset.model.ClaimTemplate;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.PodSpecs;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** What a person has set on a volume and no claim template says, and how much of that its successor gets. */
public final class CarryOver {
    public static final String RECLAIM_POLICY = "persistentVolumeReclaimPolicy";

    private CarryOver() {}

    /**
     * A merge patch for the new PersistentVolume. A driver's own labels and annotations are about the old disk, so only kubectl's count, and those of an earlier move.
     *
     * @param policy the old one's own reclaim policy
     */
    public static ObjectNode patch(Stored old, String policy) {
        ObjectNode patch = Json.object();
        if (policy.equals("Retain")) patch.putObject("spec").put(RECLAIM_POLICY, policy);
        for (String map : List.of("labels", "annotations")) {
            Json.strings(old.metadata().path(map)).forEach((key, value) -> {
                if (!key.matches("(.*\\.)?(kubernetes|steadyset)\\.io/.*")
                        && setByHand(
                                old, fields -> fields.at("/f:metadata/f:" + map).has("f:" + key)))
                    patch.withObject("/metadata/" + map).put(key, value);
            });
        }
        return patch;
    }

    private static boolean setByHand(Stored volume, Predicate<JsonNode> fields) {
        return volume.metadata()
                .path("managedFields")
                .valueStream()
                .anyMatch(entry -> entry.path("manager").asText().matches("kubectl.*|" + Keys.FIELD_MANAGER)
                        && fields.test(entry.path("fieldsV1")));
    }

    /** The new claim's VolumeAttributesClass, or the empty string. Such a class is valid only for its own driver. */
    public static String attributesClass(Claim claim, ClaimTemplate target, MigrationPlan.Storage storage) {
        if (!target.attributesClass().isEmpty() || claim.attributesClass().isEmpty()) return target.attributesClass();
        Function<ClaimSpec, Optional<String>> driver =
                spec -> storage.find(Kind.STORAGE_CLASS, requireNonNullElse(spec.storageClass(), ""))
                        .map(found -> found.json().path("provisioner").asText());
        return target.hasClassOf(claim)
                        || (driver.apply(claim).isPresent()
                                && driver.apply(claim).equals(driver.apply(target)))
                ? claim.attributesClass()
                : "";
    }

    /** A selector picks among volumes that were made by hand. */
    static boolean dropsSelector(ClaimTemplate template, String className, MigrationPlan.Storage storage) {
        return template.json().path("spec").has("selector")
                && storage.find(Kind.STORAGE_CLASS, className)
                        .filter(found -> !isByHand(found))
                        .isPresent();
    }

    /** The field of a template that the driver of another class could not serve. */
    public static Optional<String> unusableIn(
            ClaimTemplate template, String className, List<Claim> claims, MigrationPlan.Storage storage) {
        if (dropsSelector(template, className, storage)) return Optional.of("selector");
        return storage.find(Kind.STORAGE_CLASS, className)
                .map(found -> found.json().path("provisioner").asText())
                .filter(driver -> template.json()
                                .at("/spec/dataSource/kind")
                                .asText()
                                .matches("VolumeSnapshot|PersistentVolumeClaim")
                        && claims.stream()
                                .anyMatch(claim -> !claim.provisioner().isEmpty()
                                        && !claim.provisioner().equals(driver)))
                .map(driver -> "dataSource");
    }

    static boolean isByHand(Stored storageClass) {
        return storageClass.json().path("provisioner").asText().equals("kubernetes.io/no-provisioner");
    }

    /** For the plan. */
    static List<String> notes(MigrationPlan.Item item, SetSpec spec, boolean copies, MigrationPlan.Storage storage) {
        List<String> notes = new ArrayList<>();
        Claim claim = item.claim();
        storage.find(Kind.VOLUME, claim.volumeName()).ifPresent(volume -> {
            if (volume.spec().path(RECLAIM_POLICY).asText().equals("Retain"))
                notes.add("keeps the reclaim policy Retain");
            if (item.previous() == null
                    && setByHand(volume, fields -> fields.path("f:spec").has("f:mountOptions")))
                notes.add("the mountOptions of " + volume.name() + " do not carry over");
        });
        if (item.previous() == null
                && !claim.attributesClass().isEmpty()
                && attributesClass(claim, item.target(), storage).isEmpty())
            notes.add(
                    "volumeAttributesClassName " + claim.attributesClass() + " does not carry over to another driver");
        if (item.previous() == null) {
            JsonNode asked = item.target().json().path("spec");
            if (asked.has("dataSource") || asked.has("dataSourceRef"))
                notes.add("the template's dataSource is dropped for the new volume");
            if (dropsSelector(item.target(), item.className(), storage))
                notes.add("the template's selector is dropped, since no driver takes a claim with one");
        }
        if (copies && maySetTrustedAttributes(spec, item.target().name()))
            notes.add(
                    "a privileged container may have set trusted.* attributes, as overlayfs does, and those are not copied");
        return notes;
    }

    /** Reading or writing them takes CAP_SYS_ADMIN, which no Job of ours has. */
    private static boolean maySetTrustedAttributes(SetSpec spec, String volume) {
        return PodSpecs.containers(spec.template().path("spec"))
                .filter(container ->
                        container.path("volumeMounts").findValuesAsText("name").contains(volume))
                .map(container -> container.path("securityContext"))
                .anyMatch(security -> security.path("privileged").asBoolean()
                        || Json.texts(security.at("/capabilities/add")).stream()
                                .anyMatch(name -> name.matches("(CAP_)?SYS_ADMIN|ALL")));
    }
}
