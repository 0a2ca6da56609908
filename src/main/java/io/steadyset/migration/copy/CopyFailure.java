package io.steadyset.migration.copy;

import io.steadyset.api.CopyReport;
import java.util.Optional;

/** Ends a copy. */
final class CopyFailure extends RuntimeException {
    final CopyReport.Fault fault;
    final String detail;

    CopyFailure(CopyReport.Fault fault, String detail) {
        super(fault + " " + detail, null, false, false);
        this.fault = fault;
        this.detail = detail;
    }

    /** The fault that an error text of the C library stands for. */
    static Optional<CopyReport.Fault> faultIn(String text) {
        if (text.contains("No space left") || text.contains("uota exceeded")) return Optional.of(CopyReport.Fault.Full);
        if (text.contains("Permission denied") || text.contains("not permitted"))
            return Optional.of(CopyReport.Fault.NotPermitted);
        if (text.contains("not supported")) return Optional.of(CopyReport.Fault.Unsupported);
        return text.contains("Input/output") ? Optional.of(CopyReport.Fault.InputOutput) : Optional.empty();
    }
}
