package io.steadyset.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.steadyset.api.Keys;
import io.steadyset.kube.Api;
import io.steadyset.kube.LiveCluster;
import io.steadyset.kube.Settings;
import io.steadyset.kube.Writer;
import io.steadyset.model.ApiError;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Pod;
import io.steadyset.model.SetName;
import io.steadyset.model.Stored;
import io.steadyset.operator.Watches.Topic;
import io.steadyset.set.Observer;
import io.steadyset.set.endpoints.Publisher;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * Keeps our EndpointSlices in step with their pods and Services. They outlive the change that made them, on sets that
 * no resource of ours may stand for any more, so they are followed here and found again when the operator starts.
 */
@Singleton
public final class SliceKeeper implements LeaderTask {
    private static final Logger LOG = Logger.getLogger(SliceKeeper.class);
    private static final Duration RETRY = Duration.ofSeconds(10);

    /** Each set's publisher is also its lock. */
    private final Map<Topic, Publisher> followed = new ConcurrentHashMap<>();

    private final Set<Topic> due = ConcurrentHashMap.newKeySet();
    private final Set<Topic> retrying = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService worker = Executors.newScheduledThreadPool(2);
    private final Api api;
    private final Watches watches;
    private final Settings settings;

    SliceKeeper(KubernetesClient client, Watches watches, Settings settings) {
        this.api = new Api(client);
        this.watches = watches;
        this.settings = settings;
    }

    @Override
    public void start() {
        watches.listen(topic -> {
            if (topic.kind() == Kind.STATEFUL_SET && followed.containsKey(topic)) wake(topic, Duration.ZERO);
            if (topic.equals(Topic.servicesIn(topic.namespace())))
                followed.keySet().stream()
                        .filter(set -> set.namespace().equals(topic.namespace()))
                        .forEach(set -> wake(set, Duration.ZERO));
        });
        settings.watched().forEach(namespace -> worker.execute(() -> findEarlier(namespace)));
    }

    private void findEarlier(String namespace) {
        try {
            api
                    .list(
                            Kind.ENDPOINT_SLICE,
                            namespace,
                            Publisher.OURS
                                    + settings.selector()
                                            .map(selector -> "," + selector)
                                            .orElse(""))
                    .stream()
                    .map(Stored.Any::new)
                    .forEach(slice -> wake(
                            new Topic(Kind.STATEFUL_SET, slice.namespace(), slice.label(Keys.STATEFUL_SET)),
                            Duration.ZERO));
        } catch (ApiError e) {
            var unused = worker.schedule(
                    () -> findEarlier(namespace), e.refused() ? 60 : RETRY.toSeconds(), TimeUnit.SECONDS);
        }
    }

    /** Writes what the set needs now, and follows it for as long as it needs anything. */
    public Publisher.Result publish(LiveSet set, List<Pod> pods) {
        return Publisher.concerns(set, pods)
                ? sync(new Topic(Kind.STATEFUL_SET, set.namespace(), set.name()))
                : Publisher.Result.NOTHING;
    }

    private Publisher.Result sync(Topic set) {

        Publisher publisher = followed.computeIfAbsent(
                set,
                any -> new Publisher(
                        new Observer(new LiveCluster(api, watches)), new Writer(api)::write, new HashMap<>()));
        synchronized (publisher) {
            followed.putIfAbsent(set, publisher);
            Publisher.Result result = publisher.sync(new SetName(set.namespace(), set.name()));
            if (!result.active()) followed.remove(set);
            else if (result.refusal() != null) retry(set);
            return result;
        }
    }

    private void wake(Topic set, Duration delay) {
        if (!due.add(set)) return;
        var unused = worker.schedule(
                () -> {
                    due.remove(set);
                    try {
                        sync(set);
                    } catch (ApiError e) {
                        if (e.outdated()) wake(set, Duration.ofMillis(100));
                        else retry(set);
                    } catch (RuntimeException fault) {
                        LOG.errorf(fault, "%s/%s", set.namespace(), set.name());
                    }
                },
                delay.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** Apart from {@link #due}, so that an event need not wait for it. */
    private void retry(Topic set) {
        if (!retrying.add(set)) return;
        var unused = worker.schedule(
                () -> {
                    retrying.remove(set);
                    wake(set, Duration.ZERO);
                },
                RETRY.toSeconds(),
                TimeUnit.SECONDS);
    }
}
