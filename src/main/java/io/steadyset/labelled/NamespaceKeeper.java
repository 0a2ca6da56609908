package io.steadyset.labelled;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.steadyset.api.Keys;
import io.steadyset.kube.Api;
import io.steadyset.kube.Settings;
import io.steadyset.kube.Writer;
import io.steadyset.labelled.pending.NamespaceMarks;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.LiveSet;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.operator.LeaderTask;
import io.steadyset.operator.Watches;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;

/** Gives {@link NamespaceMarks} to the sets that nobody writes. The webhook gives them to the others. */
@Singleton
final class NamespaceKeeper implements LeaderTask {
    private static final Logger LOG = Logger.getLogger(NamespaceKeeper.class);
    private static final long SECONDS = 10;

    private final ScheduledExecutorService worker = Executors.newSingleThreadScheduledExecutor();
    /** The enabled Namespaces, at the version for which their sets were last marked. */
    private final Map<String, String> marked = new ConcurrentHashMap<>();

    private final Api api;
    private final Watches watches;
    private final Settings settings;

    public NamespaceKeeper(KubernetesClient client, Watches watches, Settings settings) {
        this.api = new Api(client);
        this.watches = watches;
        this.settings = settings;
    }

    @Override
    public void start() {
        watches.listen(topic -> {
            if (topic.equals(Watches.Topic.setsIn(topic.namespace()))) marked.replace(topic.namespace(), "");
        });
        var unused = worker.scheduleWithFixedDelay(this::poll, 0, SECONDS, TimeUnit.SECONDS);
    }

    /** Returns whether it had to write. */
    boolean remark(LiveSet set) {
        return api.get(Kind.NAMESPACE, "", set.namespace())
                .filter(namespace -> write(set, new Stored.Any(namespace)))
                .isPresent();
    }

    /** Namespaces are polled, since an informer would need that right in every install. */
    private void poll() {
        try {
            Map<String, Stored> enabled = settings.namespaces()
                    .map(names -> names.stream()
                            .filter(watches::serves)
                            .flatMap(name -> api.get(Kind.NAMESPACE, "", name).stream()))
                    .orElseGet(() -> api.list(Kind.NAMESPACE, "", Keys.ENABLED + "=true").stream())
                    .map(Stored.Any::new)
                    .filter(namespace -> namespace.label(Keys.ENABLED).equals("true"))
                    .collect(Collectors.toMap(Stored::name, namespace -> namespace));
            enabled.values().stream()
                    .filter(namespace -> !namespace
                            .resourceVersion()
                            .equals(marked.put(namespace.name(), namespace.resourceVersion())))
                    .forEach(this::mark);
            for (String name : List.copyOf(marked.keySet())) {
                if (!enabled.containsKey(name)
                        && api.get(Kind.NAMESPACE, "", name)
                                .map(found -> mark(new Stored.Any(found)))
                                .orElse(true)) marked.remove(name);
            }
        } catch (ApiError e) {
            LOG.debugf("Namespaces not read: %s", e.getMessage());
        }
    }

    /** Returns whether no set is left for another try. A policy's refusal is final until something changes. */
    private boolean mark(Stored namespace) {
        List<ApiError> errors = new ArrayList<>();
        try {
            api.forEach(Kind.STATEFUL_SET, namespace.name(), json -> {
                LiveSet set = new LiveSet(json);
                try {
                    if (!set.terminating()
                            && !set.midRecreate()
                            && settings.handled().matches(set.labels())) write(set, namespace);
                } catch (ApiError e) {
                    if (!e.refusedOnItsMerits()) errors.add(e);
                }
            });
        } catch (ApiError e) {
            errors.add(e);
        }
        if (!errors.isEmpty()) marked.put(namespace.name(), "");
        return errors.isEmpty();
    }

    private boolean write(LiveSet set, Stored namespace) {
        ObjectNode patch = new NamespaceMarks(namespace).patch(set);
        Write marks =
                Write.patchIfUnchanged(Kind.STATEFUL_SET, set, Json.object().set("metadata", patch));
        // A policy that is newer than the set may change its template at any write.
        // That is left to its owner's next one.
        if (patch.isEmpty() || !api.dryRun(marks).path("spec").equals(set.spec())) return false;
        new Writer(api).write(marks);
        return true;
    }
}
