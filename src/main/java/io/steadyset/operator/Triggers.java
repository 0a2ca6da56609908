package io.steadyset.operator;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceEventAware;
import io.steadyset.operator.Watches.Topic;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Starts a reconcile over each resource that follows what has changed. A reconcile says what it follows before it reads. */
public final class Triggers<P extends HasMetadata> extends AbstractEventSource<Void, P>
        implements ResourceEventAware<P> {
    private final Map<Topic, Set<ResourceID>> followers = new HashMap<>();
    private final Map<ResourceID, Set<Topic>> topics = new HashMap<>();
    private final Watches watches;
    private final Consumer<ResourceID> gone;

    public Triggers(Watches watches, Consumer<ResourceID> gone) {
        super(Void.class, "watches");
        this.watches = watches;
        this.gone = gone;
    }

    public synchronized void follow(ResourceID resource, Topic topic) {
        followers.computeIfAbsent(topic, any -> new HashSet<>()).add(resource);
        topics.computeIfAbsent(resource, any -> new HashSet<>()).add(topic);
    }

    public synchronized void forget(ResourceID resource) {
        for (Topic topic : requireNonNullElse(topics.remove(resource), Set.<Topic>of())) {
            followers.computeIfPresent(
                    topic, (any, resources) -> resources.remove(resource) && resources.isEmpty() ? null : resources);
        }
    }

    public void wake(ResourceID resource) {
        getEventHandler().handleEvent(new Event(resource));
    }

    private synchronized List<ResourceID> followersOf(Topic topic) {
        return List.copyOf(followers.getOrDefault(topic, Set.of()));
    }

    @Override
    public void start() {
        watches.listen(topic -> followersOf(topic).forEach(this::wake));
        super.start();
    }

    @Override
    public Set<Void> getSecondaryResources(P primary) {
        return Set.of();
    }

    @Override
    public void onResourceDeleted(P resource) {
        gone.accept(ResourceID.fromResource(resource));
    }
}
