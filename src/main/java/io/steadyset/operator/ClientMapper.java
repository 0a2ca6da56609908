package io.steadyset.operator;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.authorization.v1.NonResourceRule;
import io.fabric8.kubernetes.api.model.authorization.v1.ResourceRule;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectRulesReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectRulesReviewSpec;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectRulesReviewStatus;
import io.quarkus.kubernetes.client.KubernetesClientObjectMapperCustomizer;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.steadyset.model.Json;
import jakarta.inject.Singleton;
import java.util.List;

/**
 * Claims aside, the informers need metadata alone, and one deeply nested resource must not break the watch
 * that all share. The SDK's leader election asks for its permissions with a model that
 * application.properties otherwise keeps out of the native binary.
 */
@RegisterForReflection(
        targets = {
            SelfSubjectRulesReview.class,
            SelfSubjectRulesReviewSpec.class,
            SubjectRulesReviewStatus.class,
            ResourceRule.class,
            NonResourceRule.class
        })
@Singleton
public final class ClientMapper implements KubernetesClientObjectMapperCustomizer {

    @Override
    public void customize(ObjectMapper mapper) {
        mapper.getFactory().setStreamReadConstraints(Json.SERVER_LIMITS);
        // Field ownership mirrors the spec's depth, and no informer needs it.
        mapper.configOverride(ObjectMeta.class)
                .setIgnorals(JsonIgnoreProperties.Value.forIgnoredProperties("managedFields"));
        for (Class<?> watched : List.of(StatefulSet.class, Pod.class, Service.class))
            mapper.configOverride(watched)
                    .setIgnorals(JsonIgnoreProperties.Value.forIgnoredProperties("spec", "status"));
    }
}
