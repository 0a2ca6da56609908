/** What the operations have in common: the status that they record in, and how a step ends. */
@NullMarked
package io.steadyset.operation;

import org.jspecify.annotations.NullMarked;
