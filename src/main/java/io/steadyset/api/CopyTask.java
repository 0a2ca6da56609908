package io.steadyset.api;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a Job is told, as the arguments of its container.
 *
 * @param bandwidth in bytes a second; 0 for no limit
 */
public record CopyTask(CopyStage stage, Side side, long bandwidth, List<CopyOrder> orders) {
    public static final String COMMAND = "copy";

    /** Which volumes the Job mounts: the old and the new, the old, or the new. */
    public enum Side {
        both,
        sender,
        receiver
    }

    /** @param arguments those after the command */
    public static CopyTask parse(List<String> arguments) {
        return new CopyTask(
                CopyStage.valueOf(arguments.get(0)),
                Side.valueOf(arguments.get(1)),
                Long.parseLong(arguments.get(2)),
                arguments.stream().skip(3).map(CopyOrder::parse).toList());
    }

    public List<String> arguments() {
        return Stream.concat(
                        Stream.of(COMMAND, stage.name(), side.name(), "" + bandwidth),
                        orders.stream().map(CopyOrder::argument))
                .toList();
    }
}
