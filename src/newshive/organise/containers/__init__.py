"""The method of Zimmermann, Ntoutsi, Siddiqui, Spiliopoulou and Kriegel, "Discovering Global and Local Bursts
in a Stream of News" (SAC 2012).

Section and definition numbers here are that paper's. Its subtopic is our story.
"""

from newshive.organise.containers.organiser import ContainersOrganiser

__all__ = ["ContainersOrganiser"]
