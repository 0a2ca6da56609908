package io.steadyset.set.plan;

import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TemplateMergeTest {

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a removed field goes | {spec: {a: 1, b: 2}} | {spec: {a: 1}} | {spec: {a: 1, b: 2}} | {spec: {a: 1}}
            a foreign field stays | {spec: {a: 1}} | {spec: {a: 2}} | {spec: {a: 1, b: 2}} | {spec: {a: 2, b: 2}}
            an edit of our field is undone | {spec: {a: 1}} | {spec: {a: 1}} | {spec: {a: 9}} | {spec: {a: 1}}
            a probe has one handler | {spec: {p: {a: 1}}} | {spec: {p: {exec: 1}}} | {spec: {p: {a: 1, httpGet: 1, b: 2}}} | {spec: {p: {exec: 1, b: 2}}}
            a variable has one source | {spec: {env: [{name: a}]}} | {spec: {env: [{name: a, value: x}]}} | {spec: {env: [{name: a, valueFrom: y}]}} | {spec: {env: [{name: a, value: x}]}}
            and so has a volume | {spec: {volumes: [{name: a}]}} | {spec: {volumes: [{name: a, secret: 1}]}} | {spec: {volumes: [{name: a, nfs: 1}, {name: b}]}} | {spec: {volumes: [{name: a, secret: 1}, {name: b}]}}
            a sidecar keeps its place | {spec: {c: [{name: a}]}} | {spec: {c: [{name: a}]}} | {spec: {c: [{name: s}, {name: a}]}} | {spec: {c: [{name: s}, {name: a}]}}
            a list without names is one value | {spec: {args: [a]}} | {spec: {args: [a]}} | {spec: {args: [a, b]}} | {spec: {args: [a]}}
            so is one with a name twice | {spec: {env: [{name: a}]}} | {spec: {env: [{name: b}, {name: b}]}} | {spec: {env: [{name: a}]}} | {spec: {env: [{name: b}, {name: b}]}}
            and it goes when names are unique again | {spec: {env: [{name: a}, {name: a}]}} | {spec: {env: [{name: b}]}} | {spec: {env: [{name: a}, {name: a}]}} | {spec: {env: [{name: b}]}}
            an overwritten annotation stays | {metadata: {annotations: {at: a}}} | {metadata: {annotations: {at: a}}} | {metadata: {annotations: {at: b}}} | {metadata: {annotations: {at: b}}}
            until the user changes it | {metadata: {annotations: {at: a}}} | {metadata: {annotations: {at: c}}} | {metadata: {annotations: {at: b}}} | {metadata: {annotations: {at: c}}}
            restartedAt is never removed | {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: a}}} | {} | {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: a}}} | {metadata: {annotations: {kubectl.kubernetes.io/restartedAt: a}}}
            """)
    void merges(String rule, String before, String wanted, String live, String expected) {
        ObjectNode result = yaml(expected);
        result.withObject("/metadata");
        assertThat(TemplateMerge.merge(TemplateMerge.outline(yaml(before)), yaml(wanted), yaml(live)))
                .as(rule)
                .isEqualTo(result);
    }

    @Test
    void namesEachDifference() {
        assertThat(
                        Difference.between(
                                "template",
                                yaml(
                                        "{metadata: {labels: {a.b/c: x}}, spec: {containers: [{name: app, image: a, args: [x]}]}}"),
                                yaml(
                                        "{metadata: {labels: {a.b/c: z}}, spec: {containers: [{name: app, image: b, args: [z]}, {name: side, image: s}]}}")))
                .extracting(Difference::field)
                .containsExactly(
                        "template.metadata.labels[a.b/c]",
                        "template.spec.containers[app].image",
                        "template.spec.containers[app].args",
                        "template.spec.containers[side]");
    }
}
