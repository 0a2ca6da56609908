package io.steadyset.scenario;

import static io.steadyset.testing.Manifests.size;
import static io.steadyset.testing.Manifests.steadySet;
import static io.steadyset.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.steadyset.testing.Injector;
import io.steadyset.testing.OperatorProcess;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Beside another webhook that changes pod templates. */
class InjectionIT extends Scenario {

    @ParameterizedTest
    @ValueSource(strings = {"CREATE", "CREATE, UPDATE"})
    void restartsNoPodInARecreateOrWhenTheOperatorRestarts(String operations) {
        Injector.install(db, operations);
        try (OperatorProcess operator = ownOperator()) {
            createOwn(db, steadySet("db")).awaitReady();
            var pods = db.identities();

            db.edit(size("2Gi")).awaitReady();
            assertThat(db.capacities()).containsOnly("2Gi");
            assertKept(db, pods);

            operator.close();
            operator.start();
            db.edit(with("/minReadySeconds", "1")).awaitReady();
            assertKept(db, pods);
        }
    }
}
