<?xml version="1.0" encoding="UTF-8"?>
<plan version="1" seed="7">
  <scene set="room" light="day" weather="clear"/>
  <cast>
    <actor id="you" avatar="boy" place="offstage"/>
    <actor id="me" avatar="girl"/>
  </cast>
  <props>
    <prop id="book" kind="book" holder="you"/>
  </props>
  <actions>
    <action name="give" who="you" whom="me" prop="book" mood="happy" shot="auto"/>
    <action name="thank" who="me" whom="you" mood="happy" shot="auto">谢谢你将这本书借给我</action>
  </actions>
</plan>
