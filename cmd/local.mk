# The files of stenant that no folder of cmd/ lists for itself.
