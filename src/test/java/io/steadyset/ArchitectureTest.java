package io.steadyset;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.steadyset.kube.Api;
import io.steadyset.kube.Writer;
import io.steadyset.model.Pod;
import io.steadyset.model.Write;
import io.steadyset.set.disruption.Stop;
import io.steadyset.set.dryrun.Successors;
import io.steadyset.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter().importPath("target/classes");

    @Test
    void dependenciesPointOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("api")
                .definedBy("io.steadyset.api")
                .layer("model")
                .definedBy("io.steadyset.model")
                .layer("step")
                .definedBy("io.steadyset.step")
                .layer("kube")
                .definedBy("io.steadyset.kube")
                .layer("shared")
                .definedBy("io.steadyset.set..", "..dependent", "..job", "..oneoff", "..labelled.pending")
                .layer("usage")
                .definedBy("..autoscaling.usage")
                .layer("operator")
                .definedBy("io.steadyset.operator..")
                .layer("kinds")
                .definedBy(
                        "..owned..",
                        "..policy",
                        "..change",
                        "..labelled",
                        "..migration..",
                        "..autoscaling",
                        "..autoscaling.rule")
                .layer("entry")
                .definedBy("..webhook", "..cli..")
                .whereLayer("api")
                .mayNotAccessAnyLayer()
                .whereLayer("model")
                .mayOnlyAccessLayers("api")
                .whereLayer("step")
                .mayOnlyAccessLayers("api", "model")
                .whereLayer("kube")
                .mayOnlyAccessLayers("api", "model", "step")
                .whereLayer("shared")
                .mayOnlyAccessLayers("api", "model", "step")
                .whereLayer("usage")
                .mayOnlyAccessLayers("api", "model", "kube", "shared")
                .whereLayer("operator")
                .mayOnlyAccessLayers("api", "model", "step", "kube", "shared", "usage")
                .whereLayer("entry")
                .mayNotBeAccessedByAnyLayer()
                .check(SOURCE);
        slices().matching("io.steadyset.(**)").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void everyWriteGoesThroughTheWriter() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Api.class, Writer.class)
                .should()
                .accessTargetWhere(target(owner(equivalentTo(Api.class)))
                        .and(target(nameMatching("write|create|replace|merge|send"))))
                .check(SOURCE);
    }

    /** A kind's folder also has the few classes that connect it to the SDK. */
    @Test
    void whatDecidesHasNoClientAndNoClock() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..kube", "..operator..", "..usage", "..copy", "..webhook", "..cli..")
                .and()
                .haveNameNotMatching(".*(Reconciler|Keeper|Handle|AbandonedSwaps)(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.steadyset.kube",
                        "io.fabric8.kubernetes.client..",
                        "io.javaoperatorsdk..",
                        "io.vertx..",
                        "java.net.http..")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(Clock.class)
                .check(SOURCE);
    }

    @Test
    void theOperatorsClockIsInjected() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..copy", "..cli..")
                .and()
                .doNotHaveSimpleName("Clocks")
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(Clock.class, "systemUTC")
                .check(SOURCE);
    }

    @Test
    void oneClassEvicts() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Stop.class, Successors.class)
                .should()
                .callConstructor(Write.Evicted.class, Pod.class)
                .check(SOURCE);
    }

    @Test
    void oneClassWritesTheUpdateStrategyAndOneBuildsJobs() throws IOException {
        assertThat(
                        sourcesWith(
                                "(set|put\\w*|withObject\\w*)\\([^;]{0,30}(\"/?updateStrategy|UpdateStrategy\\.FIELD|, FIELD,)"))
                .containsExactly("UpdateStrategy.java");
        assertThat(sourcesWith("\"batch/v1\"")).containsExactly("HelperJob.java");
    }

    private static List<String> sourcesWith(String regex) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> Pattern.compile(regex)
                            .matcher(Programs.unchecked(() -> Files.readString(file)))
                            .find())
                    .map(file -> file.getFileName().toString())
                    .toList();
        }
    }

    /** On two processors the common pool has one thread. Work that waits there can keep a process's exit from ever being heard of. */
    @Test
    void noWorkIsStartedInTheCommonPool() {
        noClasses()
                .should()
                .callMethod(CompletableFuture.class, "supplyAsync", Supplier.class)
                .orShould()
                .callMethod(CompletableFuture.class, "runAsync", Runnable.class)
                .check(SOURCE);
    }

    @Test
    void aReconcileNeverSleeps() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..cli..")
                .should()
                .callMethod(Thread.class, "sleep", long.class)
                .check(SOURCE);
    }
}
