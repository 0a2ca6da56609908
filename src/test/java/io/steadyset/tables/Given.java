package io.steadyset.tables;

import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.api.ChangeStatus;
import io.steadyset.api.Keys;
import io.steadyset.api.Status;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.change.ChangeMandate;
import io.steadyset.dependent.ServicesDependent;
import io.steadyset.migration.MigrationPlan;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ownership;
import io.steadyset.model.Pod;
import io.steadyset.model.Resource;
import io.steadyset.model.Selector;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Snapshot;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.SteadySet;
import io.steadyset.model.Stored;
import io.steadyset.model.StoredStatus;
import io.steadyset.model.Write;
import io.steadyset.owned.SteadySetMandate;
import io.steadyset.set.ManagedSet;
import io.steadyset.set.plan.Circumstances;
import io.steadyset.set.plan.Decision;
import io.steadyset.set.plan.Owner;
import io.steadyset.set.plan.Plan;
import io.steadyset.set.plan.ResourceMandate;
import io.steadyset.set.plan.Wanted;
import io.steadyset.step.Cluster;
import io.steadyset.testing.Manifests;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The objects that a row of a table starts from: a settled SteadySet {@code db} with two pods, as the row has patched it.
 * They go by short names: {@code resource}, {@code status}, {@code set}, {@code db-0}, {@code data-db-0}, {@code marker},
 * {@code revision}, {@code crd}, and {@code svc-}, {@code pdb-}, {@code cm-} or {@code change-} with a name. A migration also has {@code job}, its pod {@code copier}, and {@code pv-} with a name.
 */
public final class Given implements Cluster {
    public static final Instant NOW = Instant.parse("2030-01-01T01:00:00Z");

    /** Of a migration's first attempt. */
    private static final String ID = Json.digest("u0").substring(0, 8);

    final Kind kind;
    public final ObjectNode objects = Json.object();
    private final ObjectNode settledSet;
    private final Function<Write, Optional<ApiError>> dryRun;

    Given(Kind kind, List<JsonNode> patches, Function<Write, Optional<ApiError>> dryRun) {
        this.kind = kind;
        this.dryRun = dryRun;
        settle();
        settledSet = objects.withObjectProperty("set").deepCopy();
        patches.forEach(patch -> patch.forEachEntry(this::patch));
    }

    private void settle() {
        ObjectNode resource = Manifests.steadySet(
                "db",
                Manifests.retention("Retain", "Retain"),
                Manifests.cpu("100m"),
                Manifests.with("/updateStrategy", "{type: RollingUpdate}"));
        objects.set("resource", Json.patched(resource, fresh("db", "u")));
        objects.set("status", yaml("""
                {origin: Created, namespaceUid: n, orphanMarker: true,
                 footprint: {selector: {matchLabels: {app: db}}, claimTemplates: [data], ordinals: [[0, 2]]}}"""));
        ManagedSet created = managed(status());
        Plan creation = decide(created).allowed();
        ServicesDependent.INSTANCE
                .desired(created.following(decide(created)))
                .forEach(service ->
                        objects.set("svc-db", Json.patched(service.object().json(), fresh("db", "v"))));
        objects.set("set", Json.patched(creation.target().json(), fresh("db", "s")));
        patch(
                "set/status",
                yaml("{observedGeneration: 1, currentRevision: db-r1, updateRevision: db-r1, updatedReplicas: 2}"));
        Stream.of("db-0", "db-1", "data-db-0", "data-db-1", "marker", "revision", "crd")
                .forEach(name -> patch(name, Json.object()));
        if (kind == Kind.MIGRATION) {
            objects.set("set", Ownership.released(set(), stored()));
            objects.set("resource", fresh("move", "u").set("spec", yaml("{statefulSetName: db, allowRestarts: true}")));
            objects.set("status", yaml("{claims: [], migration: {}}"));
        }
        if (kind == Kind.AUTOSCALER) {
            objects.set(
                    "resource",
                    fresh("auto", "u")
                            .set(
                                    "spec",
                                    yaml(
                                            "{selector: {}, maxSize: 9Gi, usedPercent: 80, horizon: 30m, growPercent: 20, cooldown: 10m, mode: Grow}")));
            objects.set("status", yaml("{observedGeneration: 1}"));
            Stream.of("db-0", "db-1")
                    .forEach(pod -> patch(pod, yaml("{spec: {nodeName: node}, status: {startTime: $now-600}}")));
        }
        if (kind != Kind.CHANGE) return;

        objects.set("set", Ownership.released(set(), stored()));
        objects.remove(List.of("svc-db", "marker"));
        objects.set("resource", fresh("edit", "u").set("spec", yaml("{statefulSetName: db, patch: {}}")));
        objects.set("status", Json.object());
    }

    /** A merge patch, for the object or at a path in it. One that is not there yet starts as the others of its kind. */
    private void patch(String path, JsonNode value) {
        List<String> steps =
                List.of(path.replaceFirst("^spec\\b", "resource/spec").split("/", -1));
        String name = steps.get(0);
        if (!objects.has(name)) objects.set(name, blank(name));
        ObjectNode parent =
                objects.withObject(steps.size() == 1 ? "" : "/" + String.join("/", steps.subList(0, steps.size() - 1)));
        String last = steps.get(steps.size() - 1);
        Json.put(parent, last, Json.patched(parent.path(last), expanded(value)));
    }

    /** {@code $now-30} is half a minute ago, {@code $set} the settled set, and {@code $template} the digest of the present one's template. */
    JsonNode expanded(JsonNode value) {
        if (value.isArray()) return Json.array(value.valueStream().map(this::expanded));
        if (value.isObject()) {
            ObjectNode object = Json.object();
            value.forEachEntry((key, each) -> object.set(key, expanded(each)));
            return object;
        }
        String text = value.asText();
        if (text.startsWith("$now"))
            return Json.tree(NOW.plusSeconds(text.length() == 4 ? 0 : Long.parseLong(text.substring(4)))
                    .toString());
        if (text.contains("$id")) return Json.tree(text.replace("$id", ID));
        if (text.equals("$wanted"))
            return Json.tree(
                    MigrationPlan.wanted(set().setSpec().claimTemplates().get(0)));
        if (text.equals("$set")) return settledSet.deepCopy();
        return text.equals("$template") ? Json.tree(Json.digest(objects.at("/set/spec/template"))) : value;
    }

    private ObjectNode blank(String name) {
        String ours = "labels: {app: db}, ownerReferences: [{kind: StatefulSet, name: db, uid: s, controller: true}]";
        ObjectNode object = fresh(name.replaceFirst("^(svc|pdb|cm|change)-", ""), name);
        String rest =
                switch (kindOf(name)) {
                    case POD -> """
                    {metadata: {%s}, status: {phase: Running, startTime: then, conditions: [{type: Ready, status: "True", lastTransitionTime: '2030-01-01T00:00:00Z'}]},
                     spec: {subdomain: db, volumes: [{name: data, persistentVolumeClaim: {claimName: data-%s}}]}}""".formatted(ours, name);
                    case CLAIM -> """
                    {metadata: {labels: {app: db}}, spec: {storageClassName: fast, resources: {requests: {storage: 1Gi}}},
                     status: {phase: Bound, capacity: {storage: 1Gi}}}""";
                    case REVISION ->
                        name.equals("marker")
                                ? "metadata: {name: steadyset-u, ownerReferences: [{uid: u, blockOwnerDeletion: true}]}"
                                : "metadata: {name: db-r1, " + ours + "}";
                    case VOLUME -> "spec: {persistentVolumeReclaimPolicy: Delete}";
                    case CHANGE -> "spec: {statefulSetName: db}";
                    case CRD -> "metadata: {name: steadysets.steadyset.io}";
                    case NAMESPACE -> "metadata: {name: ns}";
                    default -> "{}";
                };
        ObjectNode blank = (ObjectNode) Json.patched(object, yaml(rest));
        if (kindOf(name) == Kind.POD) {
            blank.withObject("/metadata/labels").put(Pod.REVISION, "db-r1");
            blank.withObject("/spec")
                    .set(
                            "containers",
                            objects.at("/set/spec/template/spec/containers").deepCopy());
        }
        return blank;
    }

    private static ObjectNode fresh(String name, String uid) {
        return yaml(
                "metadata: {name: %s, namespace: ns, uid: %s, generation: 1, creationTimestamp: '2030-01-01T00:00:00Z'}"
                        .formatted(name, uid));
    }

    private Kind kindOf(String name) {
        return switch (name.replaceFirst("-.*", "")) {
            case "resource" -> kind;
            case "set" -> Kind.STATEFUL_SET;
            case "pv" -> Kind.VOLUME;
            case "job" -> Kind.JOB;
            case "db", "other", "copier" -> Kind.POD;
            case "data" -> Kind.CLAIM;
            case "marker", "revision" -> Kind.REVISION;
            case "svc" -> Kind.SERVICE;
            case "pdb" -> Kind.BUDGET;
            case "cm" -> Kind.CONFIG_MAP;
            case "change" -> Kind.CHANGE;
            case "autoscaler" -> Kind.AUTOSCALER;
            case "policy" -> Kind.POLICY;
            case "node" -> Kind.NODE;
            case "crd" -> Kind.CRD;
            case "class" -> Kind.STORAGE_CLASS;
            case "namespace" -> Kind.NAMESPACE;
            case "event", "status" -> Kind.EVENT;
            default -> throw new IllegalArgumentException(name);
        };
    }

    String nameOf(Write target) {
        String name = target.object().name();
        return switch (target.kind()) {
            case STEADY_SET, MIGRATION, AUTOSCALER -> "resource";
            case CHANGE -> name.equals("edit") ? "resource" : "change";
            case STATEFUL_SET -> "set";
            case REVISION -> name.startsWith("steadyset-") ? "marker" : "revision";
            case SERVICE -> "svc-" + name;
            case BUDGET -> "pdb-" + name.replace(Json.digest("db"), "second");
            case CONFIG_MAP -> "cm-" + name;
            case JOB -> "job";
            case POD ->
                Stream.of(Keys.MIGRATION, Keys.USAGE_PROBE, Keys.HOOK)
                                .allMatch(key -> target.object().label(key).isEmpty())
                        ? name
                        : "copier";
            case CLAIM -> name.replace("-" + ID, "");
            default -> name;
        };
    }

    /** With the status that the row gives it. */
    public Resource stored() {
        ObjectNode resource = objects.withObjectProperty("resource").deepCopy();
        return Resource.of(
                resource.at("/spec/template").isObject() ? Kind.STEADY_SET : kind,
                resource.set("status", objects.path("status")));
    }

    Status status() {
        assertThat(StoredStatus.of(stored(), stored().readStatus().getClass()).obstacle())
                .isEmpty();
        return stored().readStatus();
    }

    ManagedSet managed(Status status) {
        ResourceMandate mandate = stored() instanceof SteadySet owner
                ? new SteadySetMandate(new Owner(owner, owner.readSpec(), (SteadySetStatus) status))
                : ChangeMandate.of((StatefulSetChange) stored(), (ChangeStatus) status);
        return ManagedSet.of(mandate, set()).observing(snapshot());
    }

    public LiveSet set() {
        return objects.get("set") instanceof ObjectNode set ? new LiveSet(set) : null;
    }

    public Snapshot snapshot() {
        Snapshot own = Snapshot.of(
                "db",
                set(),
                all(Kind.POD).stream()
                        .filter(pod -> pod.name().startsWith("db-"))
                        .map(pod -> new Pod(pod.json()))
                        .toList(),
                List.of(),
                all(Kind.CLAIM).stream().map(claim -> new Claim(claim.json())).toList(),
                List.of());
        Map<String, JsonNode> revisions = own.pods().stream()
                        .allMatch(pod -> set() != null && pod.revision().equals(set().updateRevision()))
                ? Map.of()
                : Map.of("db-r1", settledSet.at("/spec/template"));
        return new Snapshot(
                "db",
                set(),
                own.pods(),
                List.of(),
                own.claims(),
                List.of(),
                Map.of(),
                all(Kind.SERVICE),
                List.of(),
                revisions,
                false);
    }

    /** By the real planner. */
    Decision decide(ManagedSet set) {
        return Decision.of(
                set.snapshot(),
                new Wanted(
                        set.mandate(), new SetSpec(set.mandate().written(set()).spec())),
                new Circumstances(NOW, Duration.ofMinutes(10), Map.of(), List.of()),
                set.resource());
    }

    private List<Stored> all(Kind wanted) {
        return Json.keys(objects).stream()
                .filter(name -> !name.equals("status") && kindOf(name) == wanted)
                .<Stored>map(name -> new Stored.Any(objects.withObjectProperty(name)))
                .toList();
    }

    @Override
    public Optional<ObjectNode> get(Kind wanted, String namespace, String name) {
        Optional<ObjectNode> found = list(wanted, namespace, "").stream()
                .filter(object -> new Stored.Any(object).name().equals(name))
                .findFirst();
        return wanted != Kind.STORAGE_CLASS
                ? found
                : found.or(() -> Optional.of(
                        Json.object().put("allowVolumeExpansion", kind != Kind.MIGRATION && name.equals("fast"))));
    }

    @Override
    public List<ObjectNode> list(Kind wanted, String namespace, String labelSelector) {
        return all(wanted).stream()
                .filter(object -> Selector.parse(labelSelector).matches(object.labels()))
                .map(object -> object.json().equals(objects.get("resource")) ? stored().json() : object.json())
                .toList();
    }

    @Override
    public List<Stored> listIfAllowed(Kind wanted, String namespace) {
        return all(wanted);
    }

    @Override
    public List<Stored> metadataIfAllowed(Kind wanted, String namespace) {
        return all(wanted);
    }

    @Override
    public ObjectNode read(String path) {
        return Json.object().set("items", Json.array(all(Kind.EVENT).stream().map(Stored::json)));
    }

    @Override
    public String log(Pod pod, String container, int lines, int bytes) {
        return pod.annotation("log");
    }

    @Override
    public List<String> namesSeen(Kind wanted, String namespace, String prefix) {
        return all(wanted).stream()
                .map(Stored::name)
                .filter(name -> name.startsWith(prefix))
                .toList();
    }

    @Override
    public ObjectNode dryRun(Write target) {
        dryRun.apply(target).ifPresent(error -> {
            throw error;
        });
        return target.object().json();
    }

    @Override
    public List<Stored> where(Kind wanted, String namespace, Predicate<Stored> which) {
        return all(wanted).stream().filter(which).toList();
    }

    @Override
    public Optional<List<Pod>> podsCreated(String since, Pod until) {
        return since.equals("forgotten")
                ? Optional.empty()
                : Optional.of(
                        all(Kind.POD).stream().map(pod -> new Pod(pod.json())).toList());
    }
}
