package io.steadyset.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.steadyset.model.Json;
import io.steadyset.model.SetSpec;
import io.steadyset.model.Specs;
import io.steadyset.testing.Manifests;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds each CRD to the records and enums that the operator reads it into. */
class CrdTest {
    private static final Set<String> STATEFUL_SET_FIELDS = Set.of(
            "replicas",
            "selector",
            "template",
            "serviceName",
            "volumeClaimTemplates",
            "podManagementPolicy",
            "updateStrategy",
            "revisionHistoryLimit",
            "minReadySeconds",
            "ordinals");

    private final List<String> differences = new ArrayList<>();
    private String kind;

    @ParameterizedTest
    @CsvSource({
        "crd, SteadySet",
        "crd-change, Change",
        "crd-migration, Migration",
        "crd-autoscaler, Autoscaler",
        "crd-policy, Policy"
    })
    void theSchemaAndTheTypesAgree(String file, String kind) throws Exception {
        this.kind = kind;
        JsonNode schema = Json.tree(new org.yaml.snakeyaml.Yaml()
                        .load(Files.readString(Path.of("src/main/kubernetes/" + file + ".yaml"))))
                .at("/spec/versions/0/schema/openAPIV3Schema/properties");
        ObjectNode spec = Json.copy(schema.path("spec"));
        if (kind.equals("SteadySet")) spec.withObjectProperty("properties").remove(STATEFUL_SET_FIELDS);
        compare("spec", spec, Json.MAPPER.constructType(Class.forName("io.steadyset.api." + kind + "Spec")));
        compare(
                "status",
                schema.path("status"),
                Json.MAPPER.constructType(Class.forName("io.steadyset.api." + kind + "Status")));
        assertThat(differences).isEmpty();
    }

    @Test
    void aSteadySetsOwnFieldsNeverReachItsStatefulSet() {
        assertThat(Stream.of(SteadySetSpec.class.getRecordComponents())
                        .map(component -> component.getName())
                        .filter(name -> !name.equals(SetSpec.RETENTION)))
                .containsExactlyInAnyOrderElementsOf(SteadySetSpec.FIELDS);
    }

    private void compare(String path, JsonNode schema, JavaType type) {
        if (type.isTypeOrSubTypeOf(JsonNode.class)) return;
        if (!schema.path("type").asText().equals(schemaType(type)))
            differences.add(path + " is " + schema.path("type") + " in the CRD, and " + type);
        else if (type.isEnumType()) compareValues(path, schema, type);
        else if (type.isContainerType())
            compare(
                    path + "[]",
                    schema.path(type.isMapLikeType() ? "additionalProperties" : "items"),
                    type.getContentType());
        else if (schemaType(type).equals("object")) compareFields(path, schema, type);
        else if (schema.has("enum")) differences.add(path + " is an enum only in the CRD");
    }

    /** A status lists no values, since a newer version may store others. */
    private void compareValues(String path, JsonNode schema, JavaType type) {
        Set<String> values = Stream.of(type.getRawClass().getEnumConstants())
                .map(Object::toString)
                .filter(value -> !(value.equals("Rollback") && kind.equals("Policy")))
                .collect(Collectors.toSet());
        if ((path.startsWith("spec") || schema.has("enum"))
                && !values.equals(Set.copyOf(Json.texts(schema.path("enum")))))
            differences.add(path + " takes " + schema.path("enum") + ", not " + values);
    }

    /** Only a status may leave a field undeclared, and only where the API server keeps it anyway. */
    private void compareFields(String path, JsonNode schema, JavaType type) {
        boolean open = path.startsWith("status")
                && schema.path("x-kubernetes-preserve-unknown-fields").asBoolean();
        Set<String> declared = Json.keys(schema.path("properties"));
        for (BeanPropertyDefinition field :
                Json.MAPPER.getSerializationConfig().introspect(type).findProperties()) {
            String name = path + "." + field.getName();
            if (declared.remove(field.getName()))
                compare(name, schema.path("properties").path(field.getName()), field.getPrimaryType());
            else if (!open) differences.add(name + " is not in the CRD");
        }
        declared.forEach(name -> differences.add(path + "." + name + " is only in the CRD"));
    }

    private static String schemaType(JavaType type) {
        if (type.isEnumType() || type.hasRawClass(String.class)) return "string";
        if (type.isCollectionLikeType()) return "array";
        return switch (type.getRawClass().getSimpleName().toLowerCase(Locale.ROOT)) {
            case "boolean" -> "boolean";
            case "int", "integer", "long" -> "integer";
            case "bigdecimal" -> "number";
            default -> "object";
        };
    }

    @Test
    void anOptionOfANewerVersionCountsAsTheSafestOne() {
        SteadySetSpec spec = Specs.read(Manifests.yaml("""
                {deletionPolicy: Later, restarts: {policy: Later}, health: {onFailure: Later}, drain: {onTimeout: Later},
                 persistentVolumeClaimRetentionPolicy: {whenDeleted: Later}}"""), SteadySetSpec.class);
        assertThat(spec.deletesSet(SteadySetStatus.Origin.Created)).isFalse();
        assertThat(spec.restarts().policy()).isEqualTo(RestartOptions.Policy.Manual);
        assertThat(spec.health().onFailure()).isEqualTo(HealthOptions.OnFailure.Report);
        assertThat(spec.drain().onTimeout()).isEqualTo(DrainOptions.OnTimeout.Wait);
        assertThat(spec.options().retention()).isEqualTo(Retention.RETAIN);
    }
}
