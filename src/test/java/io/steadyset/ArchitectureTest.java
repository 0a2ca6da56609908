package io.steadyset;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.steadyset.kube.Api;
import java.time.Clock;
import java.time.Instant;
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
                .layer("plan")
                .definedBy("io.steadyset.plan..", "io.steadyset.pending")
                .layer("operation")
                .definedBy("io.steadyset.operation..")
                .layer("kube")
                .definedBy("io.steadyset.kube")
                .layer("capabilities")
                .definedBy(
                        "..reconcile",
                        "..endpoints",
                        "..health",
                        "..metrics",
                        "..dependent",
                        "..dryrun",
                        "..copy",
                        "..usage")
                .layer("entry")
                .definedBy("..controller", "..webhook", "..cli")
                .whereLayer("api")
                .mayNotAccessAnyLayer()
                .whereLayer("model")
                .mayOnlyAccessLayers("api")
                .whereLayer("plan")
                .mayOnlyAccessLayers("api", "model")
                .whereLayer("operation")
                .mayOnlyAccessLayers("api", "model", "plan")
                .whereLayer("kube")
                .mayOnlyAccessLayers("api", "model", "plan")
                .whereLayer("capabilities")
                .mayOnlyAccessLayers("api", "model", "plan", "operation", "kube")
                .check(SOURCE);
        slices().matching("io.steadyset.(**)").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void onlyDependentsWrite() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..dependent")
                .and()
                .doNotBelongToAnyOf(Api.class)
                .should()
                .accessTargetWhere(target(owner(equivalentTo(Api.class)))
                        .and(target(nameMatching("write|create|replace|merge|send"))))
                .check(SOURCE);
    }

    @Test
    void plannersAndOperationsHaveNoClientAndNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "io.steadyset.model", "io.steadyset.plan..", "io.steadyset.pending", "io.steadyset.operation..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.fabric8.kubernetes.client..", "io.javaoperatorsdk..", "io.vertx..", "java.net.http..")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(Clock.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .check(SOURCE);
    }

    @Test
    void aReconcileNeverSleeps() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..cli")
                .should()
                .callMethod(Thread.class, "sleep", long.class)
                .check(SOURCE);
    }
}
