package io.steadyset.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.steadyset.model.ApiError;
import io.steadyset.model.Json;
import io.steadyset.model.Refusal;
import io.steadyset.model.Stored;
import io.steadyset.plan.ServiceWrite;
import io.steadyset.plan.ServiceWrite.Action;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ServiceWritesTest {
    private static final List<ServiceWrite> PLAN =
            List.of(planned(Action.DELETE, "old"), planned(Action.CREATE, "new"), planned(Action.UPDATE, "kept"));

    private final List<String> written = new ArrayList<>();

    @Test
    void deletesLast() {
        make(0);
        assertThat(written).containsExactly("Created new", "Replaced kept", "Absent old");
    }

    @Test
    void aRefusalNamesItsServiceAndHoldsUpOnlyTheDeletes() {
        assertThatThrownBy(() -> make(403)).isInstanceOf(Refusal.class).hasMessageStartingWith("services[new]: ");
        assertThat(written).containsExactly("Replaced kept");
    }

    @Test
    void aConflictEndsTheWrites() {
        assertThatThrownBy(() -> make(409)).isInstanceOf(ApiError.class);
        assertThat(written).isEmpty();
    }

    /** @param code of the answer to the create, or 0 for success */
    private void make(int code) {
        ServiceWrites.make(PLAN, target -> {
            if (code != 0 && target.object().name().equals("new")) throw new ApiError(code, Json.object());
            written.add(
                    target.getClass().getSimpleName() + " " + target.object().name());
        });
    }

    private static ServiceWrite planned(Action action, String name) {
        return new ServiceWrite(
                action,
                new Stored.Any(Json.object().set("metadata", Json.object().put("name", name))),
                "services[" + name + "]");
    }
}
