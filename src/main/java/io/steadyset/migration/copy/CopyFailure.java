package io.steadyset.migration.copy;

import io.steadyset.api.CopyReport;
import io.steadyset.model.Names;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.util.Optional;
import java.util.concurrent.CompletionException;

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

    /** Any error as the operator is to hear of it. The log has its text, which may name a file. */
    static CopyFailure of(Throwable error) {
        if (error instanceof CopyFailure failure) return failure;
        Throwable cause = error.getCause();
        if (cause != null && (error instanceof CompletionException || error instanceof UncheckedIOException))
            return of(cause);
        System.err.println(Names.printable(error.toString()));
        if (error instanceof AccessDeniedException) return new CopyFailure(CopyReport.Fault.NotPermitted, "");
        if (error instanceof OutOfMemoryError) return new CopyFailure(CopyReport.Fault.OutOfMemory, "");
        String text = String.valueOf(error instanceof FileSystemException file ? file.getReason() : error.getMessage());
        return faultIn(text)
                .map(fault -> new CopyFailure(fault, ""))
                .orElseGet(() -> new CopyFailure(
                        CopyReport.Fault.Unexpected, error.getClass().getSimpleName()));
    }
}
