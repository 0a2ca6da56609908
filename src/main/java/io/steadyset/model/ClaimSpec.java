package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a claim and a claim template have in common. */
public interface ClaimSpec {
    String BETA_CLASS = "volume.beta.kubernetes.io/storage-class";
    String ONE_POD = "ReadWriteOncePod";
    String ATTRIBUTES_CLASS = "volumeAttributesClassName";

    JsonNode json();

    default Size request() {
        return Size.of(json().at("/spec/resources/requests/storage"));
    }

    /** Null asks for the default class, and the empty string for none. The annotation wins, as in Kubernetes. */
    default @Nullable String storageClass() {
        JsonNode beta = json().at("/metadata/annotations").path(BETA_CLASS);
        return (beta.isTextual() ? beta : json().at("/spec/storageClassName")).textValue();
    }

    default Set<String> accessModes() {
        return new TreeSet<>(Json.texts(json().at("/spec/accessModes")));
    }

    /** A raw device, with no file system. */
    default boolean block() {
        return json().at("/spec/volumeMode").asText().equals("Block");
    }

    default String attributesClass() {
        return json().path("spec").path(ATTRIBUTES_CLASS).asText();
    }

    /** Whether a Job can mount it while its pod runs. */
    default boolean shareable() {
        return !accessModes().contains(ONE_POD);
    }
}
