package io.steadyset;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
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
                .layer("plan")
                .definedBy("io.steadyset.plan", "io.steadyset.pending")
                .layer("cluster")
                .definedBy("io.steadyset.cluster")
                .layer("capabilities")
                .definedBy(
                        "..endpoints",
                        "..expansion",
                        "..recreation",
                        "..rollout",
                        "..health",
                        "..retention",
                        "..metrics")
                .layer("entry")
                .definedBy("..controller", "..admission", "..cli")
                .whereLayer("api")
                .mayNotAccessAnyLayer()
                .whereLayer("plan")
                .mayOnlyAccessLayers("api")
                .whereLayer("cluster")
                .mayOnlyAccessLayers("api", "plan")
                .whereLayer("capabilities")
                .mayOnlyAccessLayers("api", "plan", "cluster")
                .check(SOURCE);
        slices().matching("io.steadyset.(*)").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void thePlannerHasNoClientAndNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage("io.steadyset.plan", "io.steadyset.pending")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.fabric8.kubernetes.client..", "io.javaoperatorsdk..")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(Clock.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .check(SOURCE);
    }

    @Test
    void aPassNeverSleeps() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..cli")
                .should()
                .callMethod(Thread.class, "sleep", long.class)
                .check(SOURCE);
    }
}
