"""The operator's file and the folder of moderators' files, for every registered forum."""
