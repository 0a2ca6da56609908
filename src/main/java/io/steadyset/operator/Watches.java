package io.steadyset.operator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.steadyset.api.Keys;
import io.steadyset.kube.Directory;
import io.steadyset.kube.Settings;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.MigrationMarks;
import io.steadyset.model.Ordinals;
import io.steadyset.model.SetName;
import io.steadyset.model.Stored;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.health.Readiness;

/**
 * Says which set or Service a change concerns. Objects are told by their names, because claims and
 * pods need carry no mark of ours, and owner references come and go in a recreate. Jobs and PersistentVolumes are polled instead, since an informer would need those
 * rights in every install.
 */
@Singleton
public final class Watches implements Directory {
    private static final long PAGE = 200;
    private static final long PROGRESS_SECONDS = 10;

    /** A StatefulSet, standing for its pods and claims too, a Service, or a ControllerRevision of ours. */
    public record Topic(Kind kind, String namespace, String name) {
        public static Topic set(SetName set) {
            return new Topic(Kind.STATEFUL_SET, set.namespace(), set.name());
        }

        /** Any StatefulSet of a namespace that comes, goes or gets other labels. */
        public static Topic setsIn(String namespace) {
            return new Topic(Kind.STATEFUL_SET, namespace, "");
        }

        /** Any StatefulSetPolicy of a namespace that comes, goes, is edited or lists other sets. */
        public static Topic policiesIn(String namespace) {
            return new Topic(Kind.POLICY, namespace, "");
        }

        /** The conditions of the StatefulSetChanges and VolumeMigrations of a set, or with an empty name of any set. */
        public static Topic workOn(SetName set) {
            return new Topic(Kind.CHANGE, set.namespace(), set.name());
        }

        /** Any of a namespace's Services. */
        public static Topic servicesIn(String namespace) {
            return new Topic(Kind.SERVICE, namespace, "");
        }
    }

    private record Watch(Kind kind, String namespace, NameStore<?> names, SharedIndexInformer<?> informer) {}

    private final List<Watch> watches = new CopyOnWriteArrayList<>();
    private final List<Consumer<Topic>> listeners = new CopyOnWriteArrayList<>();
    private final Map<Topic, Object> postponed = new ConcurrentHashMap<>();
    private final Set<Topic> orphaning = ConcurrentHashMap.newKeySet();
    /** A hash of what a policy or an autoscaler selects each set by. */
    private final Map<Topic, Integer> labelled = new ConcurrentHashMap<>();

    /** The pods and claims that bear a mark of a migration, each as its name and labels. */
    private final Map<Topic, Stored> moving = new ConcurrentHashMap<>();

    /** The claims of volumes that were moved out, each with the claim that it had before. */
    private final Map<Topic, Topic> previous = new ConcurrentHashMap<>();

    private final ResizeEvents resizes = new ResizeEvents();
    private final KubernetesClient client;
    private final Settings settings;

    private final ClusterAccess access;

    Watches(KubernetesClient client, Settings settings, @Readiness ClusterAccess access) {
        this.access = access;
        this.client = client;
        this.settings = settings;
    }

    @Override
    public List<String> startingWith(Kind kind, String namespace, String prefix) {
        return watches.stream()
                .filter(watch -> watch.kind() == kind)
                .flatMap(watch -> watch.names().startingWith(namespace, prefix))
                .toList();
    }

    public boolean serves(String namespace) {
        return access.serves(namespace);
    }

    Set<String> namespacesWithSets() {
        return labelled.keySet().stream().map(Topic::namespace).collect(Collectors.toSet());
    }

    public Map<Topic, Stored> markedForMoves() {
        return Map.copyOf(moving);
    }

    public Map<Topic, Topic> previousClaims() {
        return Map.copyOf(previous);
    }

    private void noteMarks(Kind kind, ObjectMeta metadata, boolean deleted) {
        Topic topic = new Topic(kind, metadata.getNamespace(), metadata.getName());
        String successor = deleted ? null : metadata.getAnnotations().get(Keys.PREVIOUS_OF);
        if (successor == null || kind != Kind.CLAIM) previous.remove(topic);
        else previous.put(topic, new Topic(kind, topic.namespace(), successor));
        if (deleted
                || !MigrationMarks.anyIn(metadata.getLabels(), metadata.getAnnotations(), metadata.getFinalizers())) {
            moving.remove(topic);
            return;
        }
        ObjectNode brief = Json.object();
        brief.putObject("metadata").put("name", topic.name()).set("labels", Json.tree(metadata.getLabels()));
        moving.put(topic, new Stored.Any(brief));
    }

    /** The resource version that was last seen; empty for an absent object. */
    public String version(Topic topic) {
        return watches.stream()
                .filter(watch -> watch.kind() == topic.kind())
                .flatMap(watch -> watch.names().version(topic.namespace(), topic.name()).stream())
                .findFirst()
                .orElse("");
    }

    /** Whether the garbage collector was last seen still to be orphaning this set's pods. */
    boolean isOrphaning(Topic set) {
        return orphaning.contains(set);
    }

    /** The first listener starts the informers. Returns once they have listed everything. */
    public synchronized void listen(Consumer<Topic> listener) {
        if (watches.isEmpty()) {
            for (String namespace : settings.watched()) {
                watch(Kind.STATEFUL_SET, StatefulSet.class, StatefulSet::new, namespace, List::of);
                watch(Kind.POD, Pod.class, Pod::new, namespace, pod -> List.of(Ordinals.stem(pod)));
                watch(
                        Kind.CLAIM,
                        PersistentVolumeClaim.class,
                        PersistentVolumeClaim::new,
                        namespace,
                        claim -> Ordinals.possibleSets(Ordinals.stem(claim)));
                watch(Kind.SERVICE, Service.class, Service::new, namespace, service -> List.of(service, ""));
                watch(Kind.REVISION, ControllerRevision.class, ControllerRevision::new, namespace, List::of);
            }
            // The informer of a namespace in which the operator has no role goes on trying, and is not waited for.
            CompletableFuture.allOf(watches.stream()
                            .map(watch -> {
                                CompletableFuture<Void> listed =
                                        watch.informer().start().toCompletableFuture();
                                return access.serves(watch.namespace())
                                        ? listed
                                        : CompletableFuture.completedFuture(null);
                            })
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        }
        listeners.add(listener);
    }

    /** The namespace of each informer that does not watch. */
    Stream<String> broken() {
        return watches.stream().filter(watch -> !watch.informer().isWatching()).map(Watch::namespace);
    }

    private <T extends HasMetadata> void watch(
            Kind kind, Class<T> type, Supplier<T> blank, String namespace, Function<String, List<String>> concerned) {
        var all = client.resources(type);
        NameStore<T> names = new NameStore<>(blank);
        String labels = kind == Kind.REVISION ? Keys.OWNER : "";
        SharedIndexInformer<T> informer = (namespace.isEmpty()
                        ? all.inAnyNamespace().withLabelSelector(labels).withLimit(PAGE)
                        : all.inNamespace(namespace).withLabelSelector(labels).withLimit(PAGE))
                .runnableInformer(0)
                .itemStore(names);
        informer.removeNamespaceIndex()
                .exceptionHandler((started, failure) -> started || !access.serves(namespace))
                // For a handler of HasMetadata, Quarkus would put every model and its builders into the native binary.
                .addEventHandler(new ResourceEventHandler<Object>() {
                    @Override
                    public void onAdd(Object object) {
                        changed(object, false);
                    }

                    @Override
                    public void onUpdate(Object before, Object object) {
                        changed(object, false);
                    }

                    @Override
                    public void onDelete(Object object, boolean finalStateUnknown) {
                        changed(object, true);
                    }

                    private void changed(Object object, boolean deleted) {
                        ObjectMeta metadata = type.cast(object).getMetadata();
                        if (kind == Kind.POD || kind == Kind.CLAIM) noteMarks(kind, metadata, deleted);
                        boolean canWait =
                                object instanceof PersistentVolumeClaim claim && resizes.isMereProgress(claim, deleted);
                        for (String name : concerned.apply(metadata.getName())) {
                            Topic topic = new Topic(
                                    kind == Kind.POD || kind == Kind.CLAIM ? Kind.STATEFUL_SET : kind,
                                    metadata.getNamespace(),
                                    name);
                            if (kind == Kind.STATEFUL_SET) {
                                if (!deleted && metadata.getFinalizers().contains("orphan")) orphaning.add(topic);
                                else orphaning.remove(topic);
                                Integer labelsNow = deleted
                                        ? null
                                        : Objects.hash(
                                                metadata.getLabels(),
                                                metadata.getAnnotations().get(Keys.POLICY),
                                                podLabels((StatefulSet) object));
                                if (!Objects.equals(
                                        labelsNow,
                                        labelsNow == null ? labelled.remove(topic) : labelled.put(topic, labelsNow)))
                                    tell(Topic.setsIn(topic.namespace()));
                            }
                            if (canWait) tellLater(topic);
                            else tell(topic);
                        }
                    }
                });
        watches.add(new Watch(kind, namespace, names, informer));
    }

    public void tell(Topic topic) {
        postponed.remove(topic);
        listeners.forEach(listener -> listener.accept(topic));
    }

    private static Map<String, String> podLabels(StatefulSet set) {
        return Optional.ofNullable(set.getSpec())
                .map(spec -> spec.getTemplate().getMetadata())
                .map(ObjectMeta::getLabels)
                .orElse(Map.of());
    }

    /** One notice for all events in the meantime. An urgent event cancels it. */
    private void tellLater(Topic topic) {
        Object ticket = new Object();
        if (postponed.putIfAbsent(topic, ticket) != null) return;
        CompletableFuture.delayedExecutor(PROGRESS_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> {
                    if (postponed.remove(topic, ticket)) tell(topic);
                });
    }
}
