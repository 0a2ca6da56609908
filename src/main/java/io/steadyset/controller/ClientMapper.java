package io.steadyset.controller;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.quarkus.kubernetes.client.KubernetesClientObjectMapperCustomizer;
import io.steadyset.plan.Json;
import jakarta.inject.Singleton;

/** One deeply nested resource must not stop the informer that carries all the others. */
@Singleton
public final class ClientMapper implements KubernetesClientObjectMapperCustomizer {

    @Override
    public void customize(ObjectMapper mapper) {
        mapper.getFactory().setStreamReadConstraints(Json.SERVER_LIMITS);
        // Field ownership mirrors the spec's depth, and no informer needs it.
        mapper.configOverride(ObjectMeta.class)
                .setIgnorals(JsonIgnoreProperties.Value.forIgnoredProperties("managedFields"));
    }
}
