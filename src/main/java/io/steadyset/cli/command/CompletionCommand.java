package io.steadyset.cli.command;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(name = "completion", description = "Prints a bash and zsh completion script for kubectl-steadyset.")
public final class CompletionCommand extends PluginCommand {

    @Override
    public Integer call() {
        screen().out()
                .print(AutoComplete.bash(
                        "kubectl-steadyset", requireNonNull(command).root().commandLine()));
        screen().out().flush();
        return 0;
    }

    /** Answers kubectl's own completion, whose last word is the one being typed. */
    public static void complete(CommandLine program, String[] typed) {
        String[] words = typed.length == 0 ? new String[] {""} : typed;
        String last = words[words.length - 1];
        List<CharSequence> candidates = new ArrayList<>();
        AutoComplete.complete(program.getCommandSpec(), words, words.length - 1, last.length(), 0, candidates);
        candidates.stream().map(rest -> last + rest.toString().strip()).sorted().forEach(program.getOut()::println);
        program.getOut().flush();
    }
}
