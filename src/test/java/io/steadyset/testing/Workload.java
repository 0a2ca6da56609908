package io.steadyset.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.steadyset.api.Keys;
import io.steadyset.api.Reason;
import io.steadyset.api.Status;
import io.steadyset.api.SteadySetStatus;
import io.steadyset.kube.Api;
import io.steadyset.model.ApiError;
import io.steadyset.model.Claim;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Ordinals;
import io.steadyset.model.Ownership;
import io.steadyset.model.Pod;
import io.steadyset.model.StatefulSetChange;
import io.steadyset.model.Stored;
import io.steadyset.model.VolumeMigration;
import io.steadyset.set.endpoints.Publisher;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One SteadySet or StatefulSet in a namespace, with what a user does to it and sees of it. */
public record Workload(Cluster cluster, String namespace, String name) {

    /** A pod is the same if it has the same UID and its containers have not restarted. */
    public record Identity(String uid, int restarts, List<String> containers, boolean terminating) {}

    public static Workload inNewNamespace(Cluster cluster, String namespace, String name) {
        cluster.api.send("POST", "api/v1/namespaces", Api.JSON, Manifests.yaml("metadata: {name: " + namespace + "}"));
        Wait.until(
                "the namespace has its account",
                () -> cluster.client
                                .serviceAccounts()
                                .inNamespace(namespace)
                                .withName("default")
                                .get()
                        != null);
        return new Workload(cluster, namespace, name);
    }

    public Workload sibling(String other) {
        return new Workload(cluster, namespace, other);
    }

    public Programs.Result tryKubectl(String input, String... arguments) {
        return cluster.kubectl(
                input,
                Stream.concat(Stream.of("-n", namespace), Stream.of(arguments)).toArray(String[]::new));
    }

    public String kubectl(String... arguments) {
        return tryKubectl("", arguments).orThrow();
    }

    public Programs.Result plugin(Path kubeconfig, String input, String... arguments) {
        return Programs.run(
                input,
                Stream.of(
                                OperatorProcess.program(),
                                List.of(arguments),
                                List.of("--kubeconfig", kubeconfig.toString(), "-n", namespace))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
    }

    public void apply(JsonNode manifest) {
        tryKubectl(Json.text(manifest), "apply", "-f", "-").orThrow();
    }

    public Workload create(ObjectNode manifest) {
        ObjectNode object = manifest.deepCopy();
        object.withObject("/metadata").put("namespace", namespace);
        cluster.api.send(
                "POST",
                (object.path("kind").asText().equals("SteadySet") ? Kind.STEADY_SET : Kind.STATEFUL_SET).path(namespace)
                        + "?fieldManager=user",
                Api.JSON,
                object);
        return this;
    }

    /** Edits the SteadySet's spec, all in one write. */
    @SafeVarargs
    public final Workload edit(Consumer<ObjectNode>... edits) {
        modify(Kind.STEADY_SET, name, object -> {
            for (Consumer<ObjectNode> edit : edits) edit.accept(object.withObject("/spec"));
        });
        return this;
    }

    public void modify(Kind kind, String objectName, Consumer<ObjectNode> edit) {
        while (true) {
            ObjectNode object = find(kind, objectName).orElseThrow().json();
            edit.accept(object);
            try {
                cluster.api.send("PUT", kind.path(namespace, objectName) + "?fieldManager=user", Api.JSON, object);
                return;
            } catch (ApiError e) {
                if (e.code() != 409) throw e;
            }
        }
    }

    /** Starts a reconcile, by an annotation that the set does not inherit. */
    public void poke() {
        modify(
                Kind.STEADY_SET,
                name,
                Manifests.with("/metadata/annotations/steadyset.io~1poke", "'" + UUID.randomUUID() + "'"));
    }

    /** Waits until only the storage driver is left to do, and dates that back so that the operator's default deadline passes. */
    public void passResizeDeadline(Kind kind, String resource) {
        Wait.eventually(() -> {
            JsonNode status = find(kind, resource).orElseThrow().status();
            assertThat(status.has("recreation")).isFalse();
            assertThat(status.at("/expansion/phase").asText()).isEqualTo("Resizing");
            assertThat(set().setSpec().claimTemplates().get(0).request().text())
                    .isEqualTo(requests().get(0));
        });
        Instant due = pods().stream()
                .map(Pod::created)
                .max(Comparator.naturalOrder())
                .orElseThrow()
                .plusSeconds(1);
        Wait.until("the pods are older than the deadline", () -> Instant.now().isAfter(due));
        mergeStatus(kind, resource, "expansion: {since: '" + due.minus(Duration.ofMinutes(3)) + "'}");
        modify(kind, resource, Manifests.with("/metadata/annotations/steadyset.io~1poke", "late"));
    }

    /** For moving the time at which something began. */
    public void mergeStatus(Kind kind, String resource, String fields) {
        cluster.api.send(
                "PATCH",
                kind.path(namespace, resource) + "/status",
                Api.MERGE_PATCH,
                Manifests.yaml("status: {" + fields + "}"));
    }

    public void approve(String id) {
        modify(
                Kind.STEADY_SET,
                name,
                object -> object.withObject("/metadata/annotations").put(Keys.APPROVE, id));
    }

    /** Returns the answer, which is the object if a finalizer keeps it. */
    public Stored delete(Kind kind, String objectName, String propagation) {
        return new Stored.Any(cluster.api.send(
                "DELETE",
                kind.path(namespace, objectName),
                Api.JSON,
                Json.object().put("propagationPolicy", propagation)));
    }

    /** Returns once that pod has gone. kubectl's own wait goes by name, and never ends if the successor comes before it looks. */
    public void deletePod(String pod) {
        String uid = find(Kind.POD, pod).orElseThrow().uid();
        kubectl("delete", "pod", pod, "--wait=false");
        Wait.until(
                pod + " has gone",
                () -> pods().stream().noneMatch(left -> left.uid().equals(uid)));
    }

    public void deleteAndWait(String propagation) {
        delete(Kind.STEADY_SET, name, propagation);
        awaitGone();
    }

    public void awaitGone() {
        Wait.eventually(() -> assertThat(find(Kind.STEADY_SET, name)).isEmpty());
    }

    public Optional<Stored> find(Kind kind, String objectName) {
        return cluster.api.get(kind, namespace, objectName).map(Stored.Any::new);
    }

    public List<Stored> all(Kind kind) {
        return cluster.api.list(kind, namespace, "").stream()
                .<Stored>map(Stored.Any::new)
                .toList();
    }

    public List<String> names(Kind kind) {
        return all(kind).stream().map(Stored::name).toList();
    }

    public Stored resource() {
        return find(Kind.STEADY_SET, name).orElseThrow();
    }

    public SteadySetStatus status() {
        return Json.MAPPER.convertValue(resource().status(), SteadySetStatus.class);
    }

    public Status.Condition condition(String type) {
        return status().condition(type).orElseThrow();
    }

    public LiveSet set() {
        return new LiveSet(find(Kind.STATEFUL_SET, name).orElseThrow().json());
    }

    public List<Pod> pods() {
        return all(Kind.POD).stream()
                .filter(pod -> Ordinals.stem(pod.name()).equals(name))
                .map(pod -> new Pod(pod.json()))
                .toList();
    }

    public Map<String, Identity> identities() {
        Map<String, Identity> identities = new TreeMap<>();
        pods().forEach(pod -> identities.put(
                pod.name(),
                new Identity(
                        pod.uid(),
                        pod.restartCount(),
                        pod.status().findValuesAsText("containerID"),
                        pod.terminating())));
        return identities;
    }

    /** The pods that are no longer the ones they were. */
    public List<String> replacedSince(Map<String, Identity> before) {
        Map<String, Identity> now = identities();
        return before.keySet().stream()
                .filter(pod -> !before.get(pod).equals(now.get(pod)))
                .toList();
    }

    public Claim claim(String claimName) {
        return new Claim(find(Kind.CLAIM, claimName).orElseThrow().json());
    }

    public List<Claim> claims() {
        return all(Kind.CLAIM).stream().map(claim -> new Claim(claim.json())).toList();
    }

    public List<String> capacities() {
        return claims().stream().map(claim -> claim.capacity().text()).toList();
    }

    public List<String> requests() {
        return claims().stream().map(claim -> claim.request().text()).toList();
    }

    /** The SteadySet's Events as "type reason: message". */
    public List<String> events() {
        return events(Kind.STEADY_SET);
    }

    public List<String> events(Kind about) {
        return all(Kind.EVENT).stream()
                .map(Stored::json)
                .filter(event -> event.at("/involvedObject/kind").asText().equals(about.title()))
                .map(event ->
                        event.path("type").asText() + " " + event.path("reason").asText() + ": "
                                + event.path("message").asText())
                .toList();
    }

    /** The claims that Events say were kept. One Event may name several. */
    public List<String> claimsSaidToStay() {
        Pattern kept = Pattern.compile("Warning ClaimsKept: (.+?) stays?, because");
        return events().stream()
                .map(kept::matcher)
                .filter(Matcher::lookingAt)
                .flatMap(event -> Stream.of(event.group(1).split(", ")))
                .toList();
    }

    /** Waits for a status that describes the current spec and passes the test. */
    public SteadySetStatus await(String what, Predicate<SteadySetStatus> test) {
        AtomicReference<SteadySetStatus> seen = new AtomicReference<>();
        Wait.eventually(() -> {
            Stored resource = resource();
            SteadySetStatus status = Json.MAPPER.convertValue(resource.status(), SteadySetStatus.class);
            if (status.observedGeneration != resource.generation() || !test.test(status)) {
                throw new AssertionError(namespace + "/" + name + " is not " + what + ": "
                        + Json.copy(resource.status()).without("ledger"));
            }
            seen.set(status);
        });
        return seen.get();
    }

    public SteadySetStatus awaitPhase(Status.Phase phase) {
        return await(phase.name(), status -> status.phase == phase);
    }

    public SteadySetStatus awaitReady() {
        return await("ready", status -> status.condition("Ready").orElseThrow().isTrue());
    }

    /** Returns the message. */
    public String awaitStalled(Reason reason) {
        SteadySetStatus status = await(
                "stalled as " + reason,
                seen -> seen.condition("Stalled")
                        .filter(stalled -> stalled.isTrue() && stalled.reason().equals(reason.name()))
                        .isPresent());
        assertThat(status.condition("Ready").orElseThrow().isTrue()
                        || status.condition("Reconciling").orElseThrow().isTrue())
                .isFalse();
        return status.condition("Stalled").orElseThrow().message();
    }

    /** Waits until the StatefulSet itself has nothing left to do. */
    public void awaitSetSettled() {
        Wait.eventually(() -> {
            LiveSet set = set();
            assertThat(set.observed()).isTrue();
            assertThat(List.of(set.count("replicas"), set.count("readyReplicas"), set.count("updatedReplicas")))
                    .as("%s %s", namespace, set.status())
                    .containsOnly(set.setSpec().replicas());
        });
    }

    /** Shows each version of each such object in the namespace, from now until it is closed. */
    public <T extends HasMetadata> io.fabric8.kubernetes.client.Watch watch(Class<T> type, Consumer<T> seen) {
        return cluster.client.resources(type).inNamespace(namespace).inform(onEach(seen))::stop;
    }

    public static <T> ResourceEventHandler<T> onEach(Consumer<T> seen) {
        return new ResourceEventHandler<>() {
            @Override
            public void onAdd(T object) {
                seen.accept(object);
            }

            @Override
            public void onUpdate(T before, T object) {
                seen.accept(object);
            }

            @Override
            public void onDelete(T object, boolean unknown) {
                seen.accept(object);
            }
        };
    }

    public io.fabric8.kubernetes.client.Watch watchPods(Consumer<io.fabric8.kubernetes.api.model.Pod> seen) {
        return watch(io.fabric8.kubernetes.api.model.Pod.class, seen);
    }

    public Stored change(String changeName) {
        return find(Kind.CHANGE, changeName).orElseThrow();
    }

    public Stored awaitChange(String changeName, String condition) {
        Wait.eventually(() -> assertThat(change(changeName).condition(condition))
                .as(
                        "%s/%s is %s: %s",
                        namespace, changeName, condition, change(changeName).status())
                .isNotEmpty());
        return change(changeName);
    }

    /** @param spec the fields beside the set's name, as YAML */
    public Workload createMigration(String migrationName, String spec) {
        cluster.api.create(
                Kind.MIGRATION,
                VolumeMigration.of(set(), migrationName, Manifests.yaml("{" + spec + "}"))
                        .json());
        return this;
    }

    /** @param spec its fields, as YAML; the selector is for all sets unless they say otherwise */
    public Workload autoscale(String autoscaler, String spec, String labels) {
        ObjectNode manifest = Manifests.yaml(
                "{apiVersion: %s, kind: VolumeAutoscaler, metadata: {name: %s, namespace: %s, labels: {%s}}, spec: {%s}}"
                        .formatted(Keys.API_VERSION, autoscaler, namespace, labels, spec));
        manifest.withObject("/spec/selector");
        cluster.api.create(Kind.AUTOSCALER, manifest);
        return this;
    }

    public Workload autoscale(String spec) {
        return autoscale(name, spec, "");
    }

    /** Waits until the Ready condition of the autoscaler of this name has this reason and these words. */
    public Stored awaitAutoscaler(String reason, String... words) {
        Wait.eventually(() -> {
            Stored autoscaler = find(Kind.AUTOSCALER, name).orElseThrow();
            JsonNode ready = autoscaler.anyCondition("Ready");
            assertThat(ready.path("observedGeneration").asLong()).isEqualTo(autoscaler.generation());
            assertThat(ready.path("reason").asText() + ": "
                            + ready.path("message").asText())
                    .as(namespace)
                    .startsWith(reason + ":")
                    .containsSubsequence(
                            Stream.concat(Stream.of(reason), Stream.of(words)).toList());
        });
        return find(Kind.AUTOSCALER, name).orElseThrow();
    }

    public void awaitCapacities(String... sizes) {
        Wait.eventually(() -> assertThat(capacities()).as(namespace).containsExactly(sizes));
    }

    /** @param spec its fields, as YAML; the selector is for all sets unless they say otherwise. It has the set's labels. */
    public ObjectNode policy(String policyName, String spec) {
        ObjectNode manifest = Manifests.yaml(
                "{apiVersion: %s, kind: StatefulSetPolicy, metadata: {name: %s, namespace: %s}, spec: {%s}}"
                        .formatted(Keys.API_VERSION, policyName, namespace, spec));
        manifest.withObject("/spec/selector");
        find(Kind.STATEFUL_SET, name)
                .ifPresent(set ->
                        manifest.withObject("/metadata").set("labels", Json.tree(Ownership.inherited(set, "labels"))));
        return manifest;
    }

    /** Applies a policy with the set's name, and waits until it is in force. */
    public void underPolicy(String spec) {
        apply(policy(name, spec));
        awaitPolicy(name, "Settled");
        Wait.until("the pods have the hold's label", this::podsAreUnderPolicy);
    }

    /** The set's own reconcile labels them, which the policy does not wait for. */
    public boolean podsAreUnderPolicy() {
        return all(Kind.POD).stream()
                .filter(pod -> Ordinals.stem(pod.name()).equals(name) && !pod.terminating())
                .noneMatch(pod -> pod.label(Keys.HELD_BY_POLICY).isEmpty());
    }

    public Stored awaitPolicy(String policyName, String reason) {
        Wait.eventually(() -> {
            Stored policy = find(Kind.POLICY, policyName).orElseThrow();
            assertThat(policy.anyCondition("Ready").path("observedGeneration").asLong())
                    .isEqualTo(policy.generation());
            assertThat(policy.anyCondition("Ready").path("reason").asText())
                    .as("%s: %s", namespace, policy.status())
                    .isEqualTo(reason);
        });
        return find(Kind.POLICY, policyName).orElseThrow();
    }

    /** Waits until the change that follows the set's policy has this reason and these words, and returns its message. */
    public String awaitRollout(String reason, String... words) {
        AtomicReference<String> message = new AtomicReference<>();
        Wait.eventually(() -> {
            JsonNode ready = rollout().anyCondition("Ready");
            message.set(ready.path("message").asText());
            assertThat(ready.path("reason").asText() + ": " + message.get())
                    .as(namespace)
                    .containsSubsequence(Stream.concat(Stream.of(reason + ":"), Stream.of(words))
                            .toList());
        });
        return message.get();
    }

    public StatefulSetChange rollout() {
        return all(Kind.CHANGE).stream()
                .map(change -> new StatefulSetChange(change.json()))
                .filter(change -> change.followsPolicy() && change.setName().equals(name) && !change.finished())
                .findFirst()
                .orElseThrow();
    }

    /** Edits a plain set's spec, all in one write. */
    @SafeVarargs
    public final Workload editSet(Consumer<ObjectNode>... edits) {
        modify(Kind.STATEFUL_SET, name, object -> {
            for (Consumer<ObjectNode> edit : edits) edit.accept(object.withObject("/spec"));
        });
        return this;
    }

    public Stored migration(String migrationName) {
        return find(Kind.MIGRATION, migrationName).orElseThrow();
    }

    /** Waits for its end, which has to be this one, and returns the message. */
    public String awaitMigration(String migrationName, String end, String reason) {
        Wait.eventually(() -> {
            VolumeMigration migration =
                    new VolumeMigration(migration(migrationName).json());
            assertThat(migration.finished())
                    .as("%s/%s: %s", namespace, migrationName, migration.status())
                    .isTrue();
        });
        Stored migration = migration(migrationName);
        assertThat(migration.condition(end).path("reason").asText())
                .as("%s: %s", namespace, migration.status())
                .isEqualTo(reason);
        return migration.condition(end).path("message").asText();
    }

    public void awaitMigrated(String migrationName) {
        awaitMigration(migrationName, "Complete", "Settled");
    }

    /** Waits until its Ready condition has this reason, and returns the message. */
    public String awaitMigrationAt(String migrationName, String reason, String words) {
        AtomicReference<String> message = new AtomicReference<>();
        Wait.eventually(() -> {
            JsonNode ready = migration(migrationName).anyCondition("Ready");
            message.set(ready.path("message").asText());
            assertThat(ready.path("reason").asText() + ": " + message.get())
                    .as(namespace)
                    .startsWith(reason + ":")
                    .contains(words);
        });
        return message.get();
    }

    public void approveMigration(String migrationName) {
        awaitMigrationAt(migrationName, "AwaitingApproval", "");
        modify(
                Kind.MIGRATION,
                migrationName,
                migration -> migration
                        .withObject("/metadata/annotations")
                        .put(Keys.APPROVE, migration.at("/status/plan/id").asText()));
    }

    /** Until it does, requests pass as on a plain cluster. */
    public void awaitWebhook() {
        ObjectNode invalid = Manifests.steadySet("probe", Manifests.with("/misspelt", "true"));
        invalid.withObject("/metadata").put("namespace", namespace);
        Wait.eventually(() -> assertThatThrownBy(() -> cluster.api.dryRun().create(Kind.STEADY_SET, invalid))
                .hasMessageContaining("denied the request"));
    }

    public void createChange(String changeName, ObjectNode spec) {
        createChange(changeName, spec, Json.object());
    }

    public void createChange(String changeName, ObjectNode spec, ObjectNode labels) {
        ObjectNode set = Json.object();
        set.putObject("metadata").put("name", name).put("namespace", namespace).set("labels", labels);
        cluster.api.create(
                Kind.CHANGE,
                StatefulSetChange.of(new Stored.Any(set), changeName, spec).json());
    }

    /** Pauses the SteadySet, so that the set stays absent, and deletes the set around its pods. */
    public Workload orphanByHand() {
        edit(Manifests.with("/paused", "true")).awaitPhase(Status.Phase.Paused);
        delete(Kind.STATEFUL_SET, name, "Orphan");
        Wait.until("the set is away", () -> find(Kind.STATEFUL_SET, name).isEmpty());
        return this;
    }

    /** The ready pods of a Service, each as its name, or with a DNS name of its own as {@code name.service}. */
    public Set<String> endpoints(String service) {
        return cluster.api.list(Kind.ENDPOINT_SLICE, namespace, "kubernetes.io/service-name=" + service).stream()
                .flatMap(slice -> slice.path("endpoints").valueStream())
                .filter(endpoint -> endpoint.at("/conditions/ready").asBoolean())
                .map(endpoint -> endpoint.has("hostname")
                        ? endpoint.path("hostname").asText() + "." + service
                        : endpoint.at("/targetRef/name").asText())
                .collect(Collectors.toSet());
    }

    /** The EndpointSlices that the operator has made. */
    public List<ObjectNode> ownSlices() {
        return cluster.api.list(Kind.ENDPOINT_SLICE, namespace, Publisher.OURS);
    }

    /** The spec that the API server would store for a new StatefulSet from this manifest. */
    public JsonNode freshSpec(ObjectNode manifest) {
        ObjectNode fresh = manifest.deepCopy();
        fresh.putObject("metadata").put("name", "fresh").put("namespace", namespace);
        return cluster.api.dryRun().create(Kind.STATEFUL_SET, fresh).path("spec");
    }

    /** Waits until no change of the StatefulSet is pending or open. */
    public void awaitCarriedOut() {
        Wait.eventually(() -> {
            // In this order: the annotation is there before its change, and goes before that has ended.
            assertThat(set().annotation(Keys.WANTED)).as(namespace).isEmpty();
            assertThat(all(Kind.CHANGE))
                    .allSatisfy(change -> assertThat(change.condition("Complete"))
                            .as("%s %s", namespace, change.status())
                            .isNotEmpty());

            assertThat(set().midRecreate() || set().terminating()).isFalse();
        });
    }

    /** Creates a claim from a saved one, as a backup tool does: with its labels and annotations, a new UID, and no owner or volume. */
    public Claim restore(Claim saved, String claimName) {
        ObjectNode claim = Json.object().set("spec", Json.copy(saved.spec()).without("volumeName"));
        ObjectNode annotations = Json.copy(saved.metadata().path("annotations"));
        annotations.remove(List.of("pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller"));
        claim.putObject("metadata")
                .put("name", claimName)
                .put("namespace", namespace)
                .<ObjectNode>set("labels", saved.metadata().path("labels"))
                .set("annotations", annotations);
        return new Claim(cluster.api.create(Kind.CLAIM, claim));
    }

    public List<String> ownerKinds() {
        return set().owners().stream().map(owner -> owner.path("kind").asText()).toList();
    }
}
