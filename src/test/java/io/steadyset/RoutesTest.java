package io.steadyset;

import static io.restassured.RestAssured.get;
import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.endsWith;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.startsWith;

import io.quarkus.test.junit.QuarkusTest;
import io.steadyset.api.Status;
import io.steadyset.model.Kind;
import io.steadyset.operator.metrics.OperatorMetrics;
import io.steadyset.operator.metrics.ResourceMetrics;
import io.steadyset.step.OperationKind;
import io.steadyset.step.Result;
import io.steadyset.step.Tally;
import io.steadyset.testing.Scrape;
import jakarta.inject.Inject;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** The operator's HTTP routes, with no cluster to reach. */
@QuarkusTest
class RoutesTest {
    @Inject
    OperatorMetrics metrics;

    private static Scrape scrape() {
        return new Scrape(get("/q/metrics").then().statusCode(200).extract().asString());
    }

    @Test
    void isLiveButNotReadyBeforeItHasReachedACluster() {
        get("/q/health/live").then().statusCode(200);
        get("/q/health/ready")
                .then()
                .statusCode(503)
                .body("checks.find { it.name == 'cluster access' }.data.problem", equalTo("starting"));
        assertThat(scrape().text()).contains("steadyset_operator_healthy 0");
    }

    @Test
    void servesAResourcesSeriesFromZeroUntilItHasGone() {
        ResourceMetrics db = metrics.of(Kind.STEADY_SET, "counted", "db");
        String ours = "resource_namespace=\"counted\"";
        assertThat(scrape().text()).containsPattern("steadyset_pod_restarts_unexpected_total\\{.*" + ours + ".*} 0");

        db.count(
                new Tally.Ended(OperationKind.RECREATION, Result.SUCCESS, Instant.EPOCH.toString()),
                Instant.EPOCH.plusSeconds(2));
        Status stalled = new Status();
        stalled.phase = Status.Phase.Stalled;
        db.show(stalled);
        assertThat(scrape().sum("steadyset_operations_total", ours, "operation=\"recreation\"", "result=\"success\""))
                .isEqualTo(1);
        assertThat(scrape().sum("steadyset_phase", ours, "phase=\"Stalled\"")).isEqualTo(1);
        assertThat(scrape().sum("steadyset_phase", ours)).isEqualTo(1);

        metrics.forget(Kind.STEADY_SET, "counted", "db");
        assertThat(scrape().text()).doesNotContain(ours);
    }

    @Test
    void answersInOpenMetricsIfAsked() {
        given().accept("application/openmetrics-text; version=1.0.0")
                .get("/q/metrics")
                .then()
                .contentType(startsWith("application/openmetrics-text"))
                .body(endsWith("# EOF\n"));
    }
}
