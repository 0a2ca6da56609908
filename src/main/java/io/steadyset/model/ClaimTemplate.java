package io.steadyset.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Objects;

/** One of a set's {@code volumeClaimTemplates}. */
public record ClaimTemplate(JsonNode json) implements ClaimSpec {

    public String name() {
        return json.at("/metadata/name").asText();
    }

    /** How messages and plans name it. */
    public String field() {
        return SetSpec.CLAIM_TEMPLATES + "[" + name() + "]";
    }

    /** The template's labels or annotations, without the annotation that is really the storage class. */
    public Map<String, String> metadata(String map) {
        Map<String, String> values = Json.strings(json.path("metadata").path(map));
        values.remove(BETA_CLASS);
        return values;
    }

    /** A template that names no class asks for whichever class was the default. */
    public boolean hasClassOf(Claim claim) {
        return storageClass() == null || Objects.equals(storageClass(), claim.storageClass());
    }

    /** Whether its size is a quantity, which in a spec that the API server has yet to see it may not be. */
    public boolean hasSize() {
        return Size.isQuantity(json.at("/spec/resources/requests/storage").asText());
    }

    boolean sameAs(ClaimTemplate other) {
        return equals(other)
                || (hasSize()
                        && other.hasSize()
                        && request().same(other.request())
                        && withRequest(other.request()).equals(other));
    }

    public ClaimTemplate withRequest(Size size) {
        ObjectNode copy = Json.copy(json);
        copy.withObject("/spec/resources/requests").put("storage", size.text());
        return new ClaimTemplate(copy);
    }

    public ClaimTemplate withClass(String name) {
        ObjectNode copy = Json.copy(json);
        copy.withObject("/spec").put("storageClassName", name);
        if (copy.at("/metadata/annotations") instanceof ObjectNode annotations) annotations.remove(BETA_CLASS);
        return new ClaimTemplate(copy);
    }

    /** Whether the claim is of this class and these access modes, which only a new volume can change. */
    public boolean hasKindOf(Claim claim) {
        return hasClassOf(claim) && accessModes().equals(claim.accessModes());
    }
}
