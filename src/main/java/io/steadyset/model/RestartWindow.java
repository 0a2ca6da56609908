package io.steadyset.model;

import static java.util.Objects.requireNonNullElse;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.steadyset.api.Options;
import io.steadyset.api.Reason;
import io.steadyset.api.RestartOptions;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Optional;

/** The times at which a member may begin to stop. The schedule goes by the zone's clocks, and the duration is real time. */
public record RestartWindow(RestartOptions.Window window) {
    /** When it next opens; empty while it is open. Throws a {@link Refusal} for a window that is not valid. */
    public Optional<ZonedDateTime> opensAfter(Instant now) {
        ZonedDateTime opening = schedule()
                .nextExecution(now.minus(duration()).atZone(zone()))
                .orElseThrow(() -> invalid("schedule", "no day matches it"));
        return Optional.of(opening).filter(time -> time.toInstant().isAfter(now));
    }

    public static Optional<Problem> problem(RestartOptions restarts, Instant now) {
        try {
            if (restarts.window() != null) new RestartWindow(restarts.window()).opensAfter(now);
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(refusal.problem());
        }
    }

    /** Such as 2030-01-07 01:00 Europe/Berlin. */
    public static String text(ZonedDateTime time) {
        return time.toLocalDate() + " " + time.toLocalTime() + " " + time.getZone();
    }

    private ExecutionTime schedule() {
        try {
            return ExecutionTime.forCron(new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                    .parse(requireNonNullElse(window.schedule(), "")));
        } catch (IllegalArgumentException e) {
            throw invalid("schedule", "it is not a cron expression of five fields, such as \"0 1 * * 1-4\"");
        }
    }

    private Duration duration() {
        try {
            Duration duration = Options.duration(window.duration());
            if (duration.toMinutes() >= 1) return duration;
        } catch (DateTimeException e) {
            // It is refused below.
        }
        throw invalid("duration", "it is not a minute or more, written such as 90m or 4h");
    }

    private ZoneId zone() {
        try {
            return ZoneId.of(requireNonNullElse(window.timeZone(), "UTC"));
        } catch (DateTimeException e) {
            throw invalid("timeZone", "it is not the name of a time zone, such as Europe/Berlin");
        }
    }

    private static Refusal invalid(String field, String cause) {
        return new Refusal(Problem.of(Reason.InvalidSpec, "restarts.window." + field, cause, "Correct the spec."));
    }
}
