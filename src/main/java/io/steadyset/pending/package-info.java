/** The edits of a labelled StatefulSet that the webhook has held back, and what each further request makes of them. Pure. */
@NullMarked
package io.steadyset.pending;

import org.jspecify.annotations.NullMarked;
