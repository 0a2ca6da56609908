package io.steadyset.operator;

import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.health.InformerWrappingEventSourceHealthIndicator;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/**
 * Whether the informers watch in at least one namespace that is served. The SDK's own check would fail once a watched
 * namespace is deleted.
 */
@Readiness
@Singleton
public final class InformerHealth implements HealthCheck {
    private final Operator operator;
    private final ClusterAccess access;
    private final Watches watches;

    InformerHealth(Operator operator, @Readiness ClusterAccess access, Watches watches) {
        this.operator = operator;
        this.access = access;
        this.watches = watches;
    }

    @Override
    @SuppressWarnings("rawtypes") // The SDK's own signature has one.
    public HealthCheckResponse call() {
        var runtime = operator.getRuntimeInfo();
        List<String> broken = !runtime.isStarted()
                ? List.of()
                : Stream.concat(
                                watches.broken(),
                                runtime.unhealthyInformerWrappingEventSourceHealthIndicator().values().stream()
                                        .<InformerWrappingEventSourceHealthIndicator<?>>flatMap(sources ->
                                                sources.values().stream().map(source ->
                                                        (InformerWrappingEventSourceHealthIndicator<?>) source))
                                        .flatMap(InformerHealth::broken))
                        .toList();
        // A namespace that is deleted with nothing of ours in it shows only here.
        if (broken.stream().anyMatch(access::serves)) access.doubtPermissions();
        return HealthCheckResponse.named("informers")
                .status(runtime.isStarted() && access.servesOthersThan(broken))
                .build();
    }

    private static Stream<String> broken(InformerWrappingEventSourceHealthIndicator<?> source) {
        return source.informerHealthIndicators().values().stream()
                .filter(informer -> !informer.isWatching())
                .map(informer -> informer.getTargetNamespace());
    }
}
