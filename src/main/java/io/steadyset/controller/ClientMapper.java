package io.steadyset.controller;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.quarkus.kubernetes.client.KubernetesClientObjectMapperCustomizer;
import io.steadyset.plan.Json;
import jakarta.inject.Singleton;

/** One deeply nested resource must not stop the informer that carries all the others. */
@Singleton
public final class ClientMapper implements KubernetesClientObjectMapperCustomizer {

    @Override
    public void customize(ObjectMapper mapper) {
        mapper.getFactory().setStreamReadConstraints(Json.SERVER_LIMITS);
    }
}
