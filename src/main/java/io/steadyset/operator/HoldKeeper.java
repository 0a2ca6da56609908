package io.steadyset.operator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.steadyset.api.Keys;
import io.steadyset.kube.Api;
import io.steadyset.kube.Settings;
import io.steadyset.kube.Writer;
import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Kind;
import io.steadyset.model.Stored;
import io.steadyset.model.Write;
import io.steadyset.set.disruption.ControllerHold;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * Keeps the admission policies of each {@link ControllerHold} in the cluster. An install cannot ship them, since neither an OLM bundle
 * nor Kubernetes 1.29 takes their kind. The ClusterRole that allows this owns them, so they go when the operator is uninstalled.
 */
@Singleton
final class HoldKeeper implements LeaderTask {
    private static final Logger LOG = Logger.getLogger(HoldKeeper.class);
    private static final String DIGEST = Keys.GROUP + "/digest";

    private final ScheduledExecutorService worker = Executors.newSingleThreadScheduledExecutor();
    private final Api api;
    private final Settings settings;

    HoldKeeper(KubernetesClient client, Settings settings) {
        this.api = new Api(client);
        this.settings = settings;
    }

    @Override
    public void start() {
        worker.execute(this::poll);
    }

    /** A policy that cannot be had shows in the status of each StatefulSetPolicy. */
    private void poll() {
        long seconds = 60;
        try {
            api.get(Kind.CLUSTER_ROLE, "", settings.holdName().orElse("steadyset-hold"))
                    .map(Stored.Any::new)
                    .filter(role -> !role.terminating())
                    .ifPresent(this::keep);
        } catch (ApiError e) {
            LOG.debugf("The StatefulSet controller is not held: %s", e.getMessage());
            if (!e.noSuchPath()) seconds = 5;
        }
        var unused = worker.schedule(this::poll, seconds, TimeUnit.SECONDS);
    }

    private void keep(Stored role) {
        ObjectNode owner = reference(Kind.CLUSTER_ROLE, "ClusterRole", role);
        for (ControllerHold hold : ControllerHold.values()) {
            String name = role.name() + "-" + hold.name().toLowerCase(Locale.ROOT);
            keep(name, hold.policySpec(), owner, owner);
            // Without its CRD this one would fail for good, so it goes with either owner.
            api.get(Kind.CRD, "", hold.kind.plural() + "." + Keys.GROUP)
                    .map(Stored.Any::new)
                    .filter(crd -> !crd.terminating())
                    .ifPresent(crd -> keep(
                            name + "-startup",
                            hold.startupSpec(),
                            owner,
                            reference(Kind.CRD, "CustomResourceDefinition", crd)));
        }
    }

    private void keep(String name, ObjectNode spec, ObjectNode policysOwner, ObjectNode bindingsOwner) {
        keep(Kind.ADMISSION_POLICY, "ValidatingAdmissionPolicy", name, spec, policysOwner);
        keep(
                Kind.ADMISSION_BINDING,
                "ValidatingAdmissionPolicyBinding",
                name,
                ControllerHold.bindingSpec(
                        name,
                        settings.holdName()
                                .flatMap(any -> settings.namespaces())
                                .orElse(Set.of())),
                bindingsOwner);
    }

    private static ObjectNode reference(Kind kind, String title, Stored owner) {
        return Json.object()
                .put("apiVersion", kind.group() + "/v1")
                .put("kind", title)
                .put("name", owner.name())
                .put("uid", owner.uid());
    }

    /** By an apply, since RBAC can limit that to our names, and a create it cannot. */
    private void keep(Kind kind, String title, String name, ObjectNode spec, ObjectNode owner) {
        String digest = Json.digest(List.of(spec, owner));
        if (api.get(kind, "", name)
                .filter(found -> new Stored.Any(found).annotation(DIGEST).equals(digest))
                .isPresent()) return;
        ObjectNode object = Json.object()
                .put("apiVersion", kind.group() + "/v1")
                .put("kind", title)
                .set("spec", spec);
        ObjectNode metadata = object.putObject("metadata").put("name", name);
        metadata.putObject("annotations").put(DIGEST, digest);
        metadata.putArray("ownerReferences").add(owner);
        new Writer(api).write(new Write.Applied(kind, new Stored.Any(object)));
    }
}
