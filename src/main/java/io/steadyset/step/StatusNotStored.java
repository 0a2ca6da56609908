package io.steadyset.step;

import io.steadyset.model.ApiError;
import java.util.function.Supplier;

/** The write of the status has failed. It is no {@link ApiError}, so that it is never taken for the refusal of a write nearby. */
public final class StatusNotStored extends RuntimeException {
    private final ApiError error;

    public StatusNotStored(ApiError error) {
        super(error.getMessage(), null, false, false);
        this.error = error;
    }

    public ApiError error() {
        return error;
    }

    /** Runs a whole reconcile, for which the two kinds of error mean the same. */
    public static <T> T asApiError(Supplier<T> reconcile) {
        try {
            return reconcile.get();
        } catch (StatusNotStored e) {
            throw e.error;
        }
    }
}
