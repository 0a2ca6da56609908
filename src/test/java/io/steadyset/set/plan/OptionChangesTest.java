package io.steadyset.set.plan;

import static io.steadyset.testing.Manifests.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionChangesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {replicas: 1}                      | {replicas: 2, services: [{}]}         | true  | ''
            {}                                 | {drain: null, health: null}           | true  | ''
            {expansion: {maxGrowthFactor: 2}}  | {expansion: {maxGrowthFactor: 2.0}}   | true  | ''
            {expansion: {maxGrowthFactor: 2}}  | {expansion: {maxGrowthFactor: 2.5}}   | true  | expansion.maxGrowthFactor 2 2.5
            {restarts: {policy: Manual}}       | {restarts: {}}                        | false | ''
            {restarts: {policy: Manual}}       | {restarts: {}}                        | true  | restarts.policy Manual null
            {deletionPolicy: Orphan}           | {deletionPolicy: null}                | false | deletionPolicy Orphan null
            {} | {persistentVolumeClaimRetentionPolicy: {whenScaled: Retain}} | true | ''
            {} | {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}} | true | persistentVolumeClaimRetentionPolicy.whenScaled Retain Delete
            """)
    void listsWhatAnApplyWouldChange(String live, String manifest, boolean omittedGoes, String expected) {
        assertThat(OptionChanges.between(yaml(live), yaml(manifest), path -> omittedGoes).stream()
                        .map(change -> change.field() + " " + change.from() + " " + change.to())
                        .collect(Collectors.joining(", ")))
                .isEqualTo(expected);
    }
}
