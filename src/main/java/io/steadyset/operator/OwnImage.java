package io.steadyset.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.steadyset.api.Reason;
import io.steadyset.kube.Api;
import io.steadyset.kube.Settings;
import io.steadyset.model.Kind;
import io.steadyset.model.Problem;
import io.steadyset.model.Refusal;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The image for the operator's Jobs: the one that this process runs from, so that no overlay has to name it twice. */
@Singleton
public final class OwnImage implements Supplier<String> {
    private final KubernetesClient client;
    private volatile @Nullable String image;

    public OwnImage(KubernetesClient client, Settings settings) {
        this.client = client;
        this.image = settings.copyImage().orElse(null);
    }

    @Override
    public String get() {
        String known = image;
        if (known != null) return known;
        String found = Optional.ofNullable(System.getenv("HOSTNAME"))
                .flatMap(pod -> new Api(client).get(Kind.POD, LeaderElection.namespace(client), pod))
                .flatMap(pod -> pod.at("/spec/containers")
                        .valueStream()
                        .filter(container -> container.path("name").asText().equals("operator"))
                        .findFirst())
                .map(container -> container.path("image").asText())
                .orElseThrow(() -> new Refusal(Problem.of(
                        Reason.CopyFailed,
                        "spec",
                        "the operator cannot find its own pod, and so its image",
                        "Set STEADYSET_COPY_IMAGE on the operator.")));
        image = found;
        return found;
    }
}
